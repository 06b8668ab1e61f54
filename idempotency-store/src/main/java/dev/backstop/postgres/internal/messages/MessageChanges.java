package dev.backstop.postgres.internal.messages;

import static dev.backstop.postgres.internal.database.Transaction.longs;
import static dev.backstop.postgres.internal.database.Transaction.texts;
import static dev.backstop.postgres.internal.database.Transaction.uuid;
import static dev.backstop.postgres.internal.database.Transaction.uuids;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.database.HeaderCodec;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Sql;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Subject;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Collects one group's changes to the message table, and applies each sort in one round trip. */
final class MessageChanges {
  private static final long NO_REDRIVE = -1;
  // The driver copies the payloads of one statement into one array.
  private static final long BYTES_PER_INSERT = 1 << 20;

  private final Scope scope;
  private final Transaction tx;
  private final Sql sql;
  private final List<Subject.Live> parks = new ArrayList<>();
  private final List<Outcome.Retry> retries = new ArrayList<>();
  private final List<Outcome.Dead> deadLetters = new ArrayList<>();
  private final List<Outcome.Skipped> skips = new ArrayList<>();
  private final List<Subject.Parked> overtakers = new ArrayList<>();
  private final Map<Long, List<Long>> settledByRedrive = new HashMap<>();
  private final Map<ItemState, List<Long>> items = new HashMap<>();

  private record ItemState(long redriveId, String state) {}

  MessageChanges(Scope scope, Transaction tx) {
    this.scope = scope;
    this.tx = tx;
    this.sql = scope.database().sql("messages.sql");
  }

  /** The origins among these that are dead letters already, other than by the subject's redrive. */
  Set<UUID> alreadyDead(List<Subject> subjects) throws SQLException {
    if (subjects.isEmpty()) {
      return Set.of();
    }
    Map<UUID, Long> redrives = new HashMap<>();
    subjects.forEach(subject -> redrives.put(subject.originHash(), redriveId(subject)));
    return handle()
        .createQuery(sql.get("dead_letters_among"))
        .bind("hashes", uuids(redrives.keySet()))
        .map((row, context) -> Map.entry(row.getObject(1, UUID.class), row.getLong(2)))
        .list()
        .stream()
        .filter(stored -> !stored.getValue().equals(redrives.get(stored.getKey())))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  void park(Subject subject) {
    if (subject instanceof Subject.Live live) {
      parks.add(live);
    }
  }

  void retry(Outcome.Retry retry) {
    park(retry.subject());
    retries.add(retry);
  }

  void deadLetter(Outcome.Dead dead) {
    park(dead.subject());
    deadLetters.add(dead);
    finishItem(dead.subject(), "failed");
  }

  void skip(Outcome.Skipped skipped) {
    skips.add(skipped);
    finishItem(skipped.subject(), "skipped");
  }

  void overtake(Subject.Parked applied) {
    overtakers.add(applied);
  }

  void delete(Subject.Parked settled) {
    settledByRedrive.computeIfAbsent(redriveId(settled), id -> new ArrayList<>()).add(settled.id());
    finishItem(settled, "processed");
  }

  void delete(List<Long> settledIds) {
    if (!settledIds.isEmpty()) {
      settledByRedrive.computeIfAbsent(NO_REDRIVE, id -> new ArrayList<>()).addAll(settledIds);
    }
  }

  void apply() throws SQLException {
    Set<UUID> storedBefore = insertParks();
    // A live message that was stored already is another worker's now, and so are its attempts.
    retries.removeIf(
        retry ->
            retry.subject() instanceof Subject.Live
                && storedBefore.contains(retry.subject().originHash()));
    batch(
        "retry",
        retries,
        (batch, retry) ->
            bindFailure(batch, retry.subject(), retry.failure(), retry.attempts())
                .bind("inboxHash", uuid(retry.claim() == null ? null : retry.claim().hash()))
                .bind("after", retry.after().toMillis()));
    batch(
        "dead_letter",
        deadLetters,
        (batch, dead) ->
            bindObjection(
                    bindFailure(batch, dead.subject(), dead.failure(), dead.attempts()),
                    dead.objection(),
                    dead.failure().kind() == FailureKind.CONFLICT)
                .bind("inboxHash", dead.claim().hash())
                .bind("stackTrace", dead.failure().stackTrace()));
    batch(
        "skip",
        skips,
        (batch, skip) ->
            bindObjection(batch, skip.objection(), false)
                .bind("id", skip.subject().id())
                .bind("redrive", redriveId(skip.subject())));
    batch(
        "delete_settled",
        settledByRedrive.entrySet(),
        (batch, settled) ->
            batch
                .bind("ids", longs(settled.getValue()))
                .bindByType(
                    "redrive",
                    settled.getKey() == NO_REDRIVE ? null : settled.getKey(),
                    Long.class));
    if (!overtakers.isEmpty()) {
      handle()
          .createUpdate(sql.get("overtake"))
          .bind("keyHashes", uuids(overtakers.stream().map(Subject::keyHash).toList()))
          .bind("ids", longs(overtakers.stream().map(Subject.Parked::id).toList()))
          .bind("sentAt", longs(overtakers.stream().map(MessageChanges::overtakesUpTo).toList()))
          .execute();
    }
    batch(
        "finish_items",
        items.entrySet(),
        (batch, item) ->
            batch
                .bind("state", item.getKey().state())
                .bind("redrive", item.getKey().redriveId())
                .bind("ids", longs(item.getValue())));
  }

  /** Gives the origins that were stored already. */
  private Set<UUID> insertParks() throws SQLException {
    Set<UUID> inserted = new HashSet<>();
    int from = 0;
    long bytes = 0;
    for (int to = 1; to <= parks.size(); to++) {
      bytes += parks.get(to - 1).message().size();
      if (bytes >= BYTES_PER_INSERT || to == parks.size()) {
        insert(parks.subList(from, to), inserted);
        from = to;
        bytes = 0;
      }
    }
    Set<UUID> storedBefore = new HashSet<>();
    for (Subject.Live park : parks) {
      if (!inserted.remove(park.originHash())) {
        storedBefore.add(park.originHash());
      }
    }
    return storedBefore;
  }

  private void insert(List<Subject.Live> live, Set<UUID> inserted) throws SQLException {
    List<RawMessage> messages = live.stream().map(Subject.Live::message).toList();
    tx.pointLookups()
        .query(
            sql.get("park"),
            List.of(
                scope.consumerId(),
                tx.uuidArray(live.stream().map(Subject::originHash).toList()),
                tx.uuidArray(live.stream().map(Subject::keyHash).toList()),
                tx.arrayOf(
                    "text",
                    messages.stream().map(m -> m.origin().toString()).toArray(String[]::new)),
                tx.arrayOf("bytea", messages.stream().map(RawMessage::key).toArray(byte[][]::new)),
                tx.arrayOf(
                    "bytea", messages.stream().map(RawMessage::payload).toArray(byte[][]::new)),
                tx.arrayOf(
                    "bytea",
                    messages.stream()
                        .map(m -> HeaderCodec.encode(m.headers()))
                        .toArray(byte[][]::new)),
                messages.stream().mapToLong(RawMessage::timestamp).toArray(),
                tx.arrayOf("numeric", messages.stream().map(RawMessage::sequenceNumber).toArray())),
            row -> inserted.add(row.getObject(1, UUID.class)));
  }

  private PreparedBatch bindFailure(
      PreparedBatch batch, Subject subject, Failure failure, int attempts) {
    return batch
        .bind("originHash", subject.originHash())
        .bind("attempts", attempts)
        .bind("kind", failure.kind().label())
        .bind("cause", failure.cause())
        .bind("summary", failure.summary())
        .bind("reason", failure.reason())
        .bind("instance", scope.registration().instance());
  }

  private static PreparedBatch bindObjection(
      PreparedBatch batch, @Nullable String objection, boolean conflict) {
    List<String> risks = new ArrayList<>();
    if (conflict) {
      risks.add("conflict");
    }
    if (objection != null) {
      risks.add("rule");
    }
    return batch.bind("risks", texts(risks)).bind("objection", objection);
  }

  private void finishItem(Subject subject, String state) {
    if (subject instanceof Subject.Parked parked && parked.redrive() != null) {
      items
          .computeIfAbsent(new ItemState(redriveId(parked), state), item -> new ArrayList<>())
          .add(parked.id());
    }
  }

  private <T> void batch(String name, Collection<T> changes, BiConsumer<PreparedBatch, T> binder)
      throws SQLException {
    if (changes.isEmpty()) {
      return;
    }
    try (PreparedBatch batch = handle().prepareBatch(sql.get(name))) {
      for (T change : changes) {
        binder.accept(batch, change);
        batch.add();
      }
      batch.execute();
    }
  }

  private Handle handle() throws SQLException {
    return tx.pointLookups().handle();
  }

  /** An import's id says when it was imported, so only its timestamp tells what it came after. */
  private static long overtakesUpTo(Subject.Parked applied) {
    boolean imported =
        applied.redrive() != null && applied.redrive().acceptedRisks().contains("imported");
    return imported ? applied.message().timestamp() : Long.MAX_VALUE;
  }

  private static long redriveId(Subject subject) {
    return subject instanceof Subject.Parked parked && parked.redrive() != null
        ? parked.redrive().id()
        : NO_REDRIVE;
  }
}
