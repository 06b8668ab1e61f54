package dev.backstop.postgres.internal.messages;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Risk;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects one group's changes to the message table, and applies each sort in one round trip. */
final class MessageChanges {
  private static final long NO_REDRIVE = -1;
  private static final int HISTORY_REASON_LENGTH = 300;
  // The driver copies the payloads of one statement into one array.
  private static final long BYTES_PER_INSERT = 1 << 20;

  private final Scope scope;
  private final Transaction tx;
  private final List<Inbound.Live> parks = new ArrayList<>();
  private final Map<UUID, @Nullable UUID> inboxHashes = new HashMap<>();
  private final List<UUID> watched = new ArrayList<>();
  private final List<Outcome.Retry> retries = new ArrayList<>();
  private final List<Outcome.Deferred> deferrals = new ArrayList<>();
  private final List<Outcome.Dead> deadLetters = new ArrayList<>();
  private final List<Outcome.Skipped> skips = new ArrayList<>();
  private final List<Inbound.Parked> overtakers = new ArrayList<>();
  private final Map<Long, List<Long>> settledByRedrive = new HashMap<>();
  private final Map<Long, UUID> appliedEdits = new HashMap<>();
  private final Map<ItemState, List<Long>> items = new HashMap<>();

  /** Without {@code because}, the message's row says why. */
  private record ItemState(long redriveId, String state, @Nullable String because) {}

  MessageChanges(Scope scope, Transaction tx) {
    this.scope = scope;
    this.tx = tx;
  }

  /** The origins among these that are dead letters already, other than by the message's redrive. */
  Set<UUID> alreadyDead(List<Inbound> messages) throws SQLException {
    if (messages.isEmpty()) {
      return Set.of();
    }
    Map<UUID, Long> redrives = new HashMap<>();
    messages.forEach(message -> redrives.put(message.originHash(), redriveId(message)));
    Set<UUID> dead = new HashSet<>();
    tx.sql("messages.dead_letters_among")
        .bindUuids("hashes", redrives.keySet())
        .forEach(
            row -> {
              UUID origin = row.getObject(1, UUID.class);
              if (!Objects.equals(redrives.get(origin), row.getLong(2))) {
                dead.add(origin);
              }
            });
    return dead;
  }

  private void park(Inbound message, @Nullable UUID inboxHash) {
    if (message instanceof Inbound.Live live) {
      parks.add(live);
      inboxHashes.put(live.originHash(), inboxHash);
    }
  }

  void hold(Outcome.Held held) {
    held.messages().forEach(live -> park(live, held.inboxHashes().get(live.originHash())));
    watched.addAll(held.watched());
  }

  void retry(Outcome.Retry retry) {
    park(retry.message(), retry.inboxHash());
    retries.add(retry);
  }

  void defer(Outcome.Deferred deferred) {
    park(deferred.message(), deferred.inboxHash());
    deferrals.add(deferred);
  }

  void deadLetter(Outcome.Dead dead) {
    park(dead.message(), dead.claim().hash());
    deadLetters.add(dead);
    finishItem(dead.message(), "failed", null);
  }

  void skip(Outcome.Skipped skipped) {
    skips.add(skipped);
    finishItem(skipped.message(), "skipped", null);
  }

  void overtake(Inbound.Parked applied) {
    overtakers.add(applied);
  }

  void delete(Inbound.Parked settled, @Nullable String whySkipped) {
    deleteRow(settled);
    finishItem(settled, whySkipped == null ? "processed" : "skipped", whySkipped);
  }

  void drop(Outcome.Dropped dropped) {
    deleteRow(dropped.message());
    finishItem(dropped.message(), "failed", dropped.failure().summary());
  }

  /** For a message that has been applied under this inbox row. */
  void keepEdit(Inbound.Parked applied, UUID inboxHash) {
    if (applied instanceof Inbound.Redriven redriven && redriven.edited()) {
      // Its copies find the row that it held as a dead letter, unless that is only its origin's.
      appliedEdits.put(
          applied.id(),
          redriven.ownRow().equals(applied.originHash()) ? inboxHash : redriven.ownRow());
    }
  }

  private void deleteRow(Inbound.Parked settled) {
    settledByRedrive.computeIfAbsent(redriveId(settled), id -> new ArrayList<>()).add(settled.id());
  }

  void delete(List<Long> settledIds) {
    if (!settledIds.isEmpty()) {
      settledByRedrive.computeIfAbsent(NO_REDRIVE, id -> new ArrayList<>()).addAll(settledIds);
    }
  }

  void apply() throws SQLException {
    Set<UUID> storedBefore = insertParks();
    if (!watched.isEmpty()) {
      tx.sql("messages.watch").bindUuids("origins", watched).update();
    }
    // A live message that was stored already is another worker's now, and so are its attempts.
    Predicate<Inbound> anothers =
        message -> message instanceof Inbound.Live && storedBefore.contains(message.originHash());
    retries.removeIf(retry -> anothers.test(retry.message()));
    deferrals.removeIf(deferred -> anothers.test(deferred.message()));
    applyDeferrals();
    tx.sql("messages.retry")
        .updateEach(
            retries,
            (call, retry) ->
                bindFailure(call, retry)
                    .bind("inboxHash", retry.inboxHash())
                    .bind("after", retry.after().toMillis()));
    tx.sql("messages.dead_letter")
        .updateEach(
            deadLetters,
            (call, dead) ->
                bindObjection(
                        bindFailure(call, dead),
                        dead.message(),
                        dead.objection(),
                        dead.failure().kind() == FailureKind.CONFLICT)
                    .bind("inboxHash", dead.claim().hash())
                    .bind("rivalHash", dead.claim().rivalHash())
                    .bind("beganCall", dead.calls().any())
                    .bind(
                        "stackTrace",
                        codecOf(dead.message()).encodeText(dead.failure().stackTrace())));
    overtakeByCalls(
        tx,
        scope,
        Stream.<Outcome.Failed>concat(retries.stream(), deadLetters.stream())
            .filter(failed -> failed.calls().any() && failed.message() instanceof Inbound.Parked)
            .map(failed -> failed.message().originHash())
            .toList());
    tx.sql("messages.skip")
        .updateEach(
            skips,
            (call, skip) ->
                bindObjection(call, skip.message(), skip.objection(), false)
                    .bind("id", skip.message().id())
                    .bind("redrive", redriveId(skip.message())));
    if (!overtakers.isEmpty()) {
      tx.sql("messages.overtake") // while the applied messages still have their rows
          .bind("consumer", scope.consumerId())
          .bindUuids("keyHashes", overtakers.stream().map(Inbound::keyHash).toList())
          .bindLongs("ids", overtakers.stream().map(Inbound.Parked::id).toList())
          .bindLongs("sentAt", overtakers.stream().map(MessageChanges::overtakesUpTo).toList())
          .update();
    }
    boolean reprocessable = scope.registration().replays().contains(Redrive.Kind.REPROCESS);
    tx.sql("messages.keep_edit")
        .updateEach(
            appliedEdits.entrySet(),
            (call, edit) ->
                call.bind("id", edit.getKey())
                    .bind("inboxHash", edit.getValue())
                    .bind("withPayload", reprocessable));
    tx.sql("messages.delete_settled")
        .updateEach(
            settledByRedrive.entrySet(),
            (call, settled) ->
                call.bindLongs("ids", settled.getValue())
                    .bind("redrive", settled.getKey() == NO_REDRIVE ? null : settled.getKey()));
    tx.sql("messages.finish_items")
        .updateEach(
            items.entrySet(),
            (call, item) ->
                call.bind("state", item.getKey().state())
                    .bind("because", item.getKey().because())
                    .bind("redrive", item.getKey().redriveId())
                    .bindLongs("ids", item.getValue()));
  }

  private void applyDeferrals() throws SQLException {
    tx.sql("messages.defer")
        .updateEach(
            deferrals,
            (call, deferred) ->
                call.bind("originHash", deferred.message().originHash())
                    .bind("inboxHash", deferred.inboxHash())
                    .bind("effectsHash", deferred.calls().effectsHash())
                    .bindTexts("calls", deferred.calls().succeeded())
                    .bind(
                        "until",
                        scope.clock().inDatabase(Instant.ofEpochMilli(deferred.untilMillis()))));
    overtakeByCalls(
        tx,
        scope,
        deferrals.stream()
            .filter(
                deferred -> deferred.calls().any() && deferred.message() instanceof Inbound.Parked)
            .map(deferred -> deferred.message().originHash())
            .toList());
  }

  /** Notes the dead letters that these stored messages have overtaken without committing. */
  static void overtakeByCalls(Transaction tx, Scope scope, List<UUID> origins) throws SQLException {
    if (!origins.isEmpty()) {
      tx.sql("messages.overtake_by_calls")
          .bind("consumer", scope.consumerId())
          .bindUuids("origins", origins)
          .update();
    }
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
    for (Inbound.Live park : parks) {
      if (!inserted.remove(park.originHash())) {
        storedBefore.add(park.originHash());
      }
    }
    return storedBefore;
  }

  private void insert(List<Inbound.Live> live, Set<UUID> inserted) throws SQLException {
    StoredRows.bind(tx.sql("messages.park"), scope, live)
        .bindUuids(
            "inboxHashes", live.stream().map(each -> inboxHashes.get(each.originHash())).toList())
        .forEach(row -> inserted.add(row.getObject(1, UUID.class)));
  }

  private SqlCall bindFailure(SqlCall call, Outcome.Failed failed) {
    Failure failure = failed.failure();
    ColumnCodec codec = codecOf(failed.message());
    return call.bind("originHash", failed.message().originHash())
        .bind("attempts", failed.attempts())
        .bind("effectsHash", failed.calls().effectsHash())
        .bindTexts("calls", failed.calls().succeeded())
        .bind("kind", failure.kind().label())
        .bind("cause", failure.cause())
        .bind("summary", failure.summary())
        .bind("reason", codec.encodeText(failure.reason()))
        .bind("readableView", codec.encodeText(failure.readableView()))
        .bind("shortReason", codec.encodeText(shortened(failure.reason())))
        .bind("instance", scope.registration().instance())
        .bind("version", scope.registration().version());
  }

  private SqlCall bindObjection(
      SqlCall call, Inbound message, @Nullable String objection, boolean conflict) {
    List<String> risks = new ArrayList<>();
    if (conflict) {
      risks.add("conflict");
    }
    if (objection != null) {
      risks.add("rule");
    }
    return call.bindTexts("risks", risks).bind("objection", codecOf(message).encodeText(objection));
  }

  private ColumnCodec codecOf(Inbound message) {
    return scope.codec().message(message.originHash());
  }

  private void finishItem(Inbound message, String state, @Nullable String because) {
    if (message instanceof Inbound.Parked parked && redriveId(parked) != NO_REDRIVE) {
      items
          .computeIfAbsent(
              new ItemState(redriveId(parked), state, because), item -> new ArrayList<>())
          .add(parked.id());
    }
  }

  /** As much of a reason as a message's history keeps for each attempt. */
  private static String shortened(String reason) {
    return reason.codePointCount(0, reason.length()) <= HISTORY_REASON_LENGTH
        ? reason
        : reason.substring(0, reason.offsetByCodePoints(0, HISTORY_REASON_LENGTH));
  }

  /** An import's id says when it was imported, so only its timestamp tells what it came after. */
  private static long overtakesUpTo(Inbound.Parked applied) {
    boolean imported =
        applied instanceof Inbound.Redriven redriven
            && redriven.acceptedRisks().contains(Risk.IMPORTED);
    return imported ? applied.message().timestamp() : Long.MAX_VALUE;
  }

  private static long redriveId(Inbound message) {
    if (message instanceof Inbound.Reprocessed reprocessed) {
      return reprocessed.reprocessId();
    }
    return message instanceof Inbound.Redriven redriven ? redriven.redriveId() : NO_REDRIVE;
  }
}
