package dev.backstop.postgres.internal.triage;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.DurationText;
import dev.backstop.spi.Labels;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Found;
import dev.backstop.triage.Found.State;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.Search;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Says what one consumer's store knows of a message, and why it may know nothing. */
final class Finder {
  private static final int LIMIT = Found.MAX_MESSAGES;

  private final Transaction tx;
  private final KnownConsumer consumer;

  /** An inbox row's outcome, and when its retention began. */
  private record Settled(String outcome, Instant at) {}

  private record Blind(String retention, boolean hasParked, boolean identifiesByOrigin) {}

  private Finder(Transaction tx, KnownConsumer consumer) {
    this.tx = tx;
    this.consumer = consumer;
  }

  static List<Found> find(Transaction tx, @Nullable String name, Search search)
      throws SQLException {
    List<Found> found = new ArrayList<>();
    for (KnownConsumer consumer :
        name == null ? KnownConsumer.all(tx) : List.of(KnownConsumer.named(tx, name))) {
      Finder finder = new Finder(tx, consumer);
      if (search instanceof Search.ByIdempotencyKey wanted) {
        found.add(finder.byIdempotencyKey(wanted.key()));
      } else if (search instanceof Search.ByKey wanted) {
        found.add(finder.byKey(wanted.key()));
      } else if (search instanceof Search.ByOrigin wanted) {
        found.add(finder.byOrigin(wanted.origin()));
      }
    }
    return List.copyOf(found);
  }

  private Found byIdempotencyKey(String key) throws SQLException {
    UUID hash = consumer.hashes().idempotencyKey(key);
    Found stored = stored(ids(tx.sql("find.by_inbox_hash").bind("hash", hash)));
    // Asked second, so that a message which finishes meanwhile is seen in one place or the other.
    Optional<Found> settled = settled(hash, stored);
    if (settled.isPresent() || stored.state() != State.UNKNOWN) {
      return settled.orElse(stored);
    }
    Blind blind = blind();
    if (blind.identifiesByOrigin) {
      return unknown(
          "This consumer has no idempotencyKey function, so it records no such keys. Look by the"
              + " ordering key or the origin.");
    }
    return unknown(
        "No message with this idempotency key has finished in the last "
            + blind.retention
            + ", which is the retention. It may be older, still be in the broker or running, or"
            + " have been undecodable. "
            + (blind.hasParked ? "It may also have been parked before it could be decoded. " : "")
            + "The ordering key or a field of the payload finds any message that is stored.");
  }

  private Found byKey(byte[] key) throws SQLException {
    Filter filter = Filter.all().consumer(consumer.name()).keyBytes(key);
    List<Long> ids = new ArrayList<>(ParkedReader.ids(tx, filter, 0, LIMIT + 1));
    ids.addAll(FilteredSql.ids(tx, filter, 0, LIMIT + 1));
    Found stored = stored(ids);
    return stored.state() != State.UNKNOWN
        ? stored
        : unknown(
            "No message with this ordering key is parked or dead. Messages that are done leave no"
                + " ordering key behind, so look for one by its idempotency key.");
  }

  private Found byOrigin(Origin origin) throws SQLException {
    Found stored =
        stored(
            ids(
                tx.sql("find.by_origin")
                    .bind("consumer", consumer.id())
                    .bind("origin", StoredText.of(origin.toString(), 2000))));
    if (stored.state() != State.UNKNOWN) {
      return stored;
    }
    // A Kafka record's hash covers its time and payload too, which nobody can type.
    Optional<Found> settled =
        origin.messageId().isEmpty()
            ? Optional.empty()
            : settled(
                consumer.hashes().origin(new RawMessage(origin, null, null, List.of(), 0, null)),
                stored);
    return settled.isPresent()
        ? settled.get()
        : unknown(
            "No message from there is parked or dead. It may be done, discarded, or still in the"
                + " broker. The inbox knows a finished message by "
                + (origin.messageId().isEmpty()
                    ? "its idempotency key, and not by its offset alone."
                    : "its idempotency key if it has one, and only for "
                        + blind().retention
                        + "."));
  }

  private List<Long> ids(SqlCall query) throws SQLException {
    return query.bind("limit", LIMIT + 1).list(row -> row.getLong(1));
  }

  private Found stored(List<Long> ids) throws SQLException {
    List<ParkedMessage> parked = ParkedReader.byIds(tx, ids);
    List<DeadLetter> dead = DeadLetterReader.byIds(tx, ids);
    List<String> sentences = new ArrayList<>();
    if (!parked.isEmpty()) {
      ParkedMessage first = parked.get(0);
      sentences.add("Message %d is parked: %s.".formatted(first.id(), first.why()));
    }
    if (!dead.isEmpty()) {
      DeadLetter first = dead.get(0);
      sentences.add(
          "Message %d is a dead letter with the verdict %s, and runs only if it is redriven."
              .formatted(first.id(), first.verdict().label()));
    }
    return new Found(
        consumer.name(),
        !parked.isEmpty() ? State.PARKED : dead.isEmpty() ? State.UNKNOWN : State.DEAD,
        String.join(" ", sentences),
        null,
        parked.stream().limit(LIMIT).toList(),
        dead.stream().limit(LIMIT).toList(),
        parked.size() > LIMIT || dead.size() > LIMIT);
  }

  /** What the inbox says, which outranks a stored copy that will turn out to be a duplicate. */
  private Optional<Found> settled(UUID hash, Found stored) throws SQLException {
    tx.awaitCommits();
    return tx.sql("find.inbox_row")
        .bind("hash", hash)
        .first(row -> new Settled(row.getString("outcome"), Columns.instant(row, "retained_from")))
        .filter(row -> !row.outcome.equals("dead"))
        .map(
            row -> {
              State state = Labels.parse(State.class, "outcome", row.outcome);
              return new Found(
                  consumer.name(),
                  state,
                  switch (state) {
                    case DONE -> "It was applied, and its writes have committed.";
                    case EXPIRED -> "It was older than expireAfter, and was never applied.";
                    case IGNORED -> "The consumer ignored it, and it was never applied.";
                    default ->
                        "It was discarded or erased, and never applied. 'audit' shows by whom.";
                  },
                  row.at,
                  stored.parked(),
                  stored.deadLetters(),
                  stored.more());
            });
  }

  private Blind blind() throws SQLException {
    return tx.sql("find.limits")
        .bind("consumer", consumer.id())
        .one(
            row ->
                new Blind(
                    DurationText.format(Duration.ofMillis(row.getLong("retention"))),
                    row.getBoolean("has_parked"),
                    row.getBoolean("identifies_by_origin")));
  }

  private Found unknown(String why) {
    return new Found(consumer.name(), State.UNKNOWN, why, null, List.of(), List.of(), false);
  }
}
