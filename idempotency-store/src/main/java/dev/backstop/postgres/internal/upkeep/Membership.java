package dev.backstop.postgres.internal.upkeep;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import dev.backstop.Ordering;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.ConsumerClock;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.InstanceEncryption;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Labels;
import dev.backstop.spi.MatchedNames;
import dev.backstop.spi.Registration;
import dev.backstop.spi.StoredText;
import dev.backstop.spi.Upkeep;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One instance's row among its consumer's, and the {@link SharedSettings} that follow from all of
 * them. When the last instance has gone, its settings stay, for the verdicts that people see.
 */
public final class Membership {
  private final Scope scope;
  private final SharedSettings own;
  private final InstancePauses pauses;
  private final UUID instanceId;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Beat(boolean steady, byte @Nullable [] keyCheck) {}

  private record Survey(
      SharedSettings inForce, SharedSettings agreed, boolean anyIdentifiesByOrigin) {}

  Membership(Scope scope, UUID instanceId, InstancePauses pauses) {
    this.instanceId = instanceId;
    this.pauses = pauses;
    this.scope = scope;
    this.own = SharedSettings.of(scope.registration());
  }

  /**
   * Finds the consumer or adds it.
   *
   * @throws BackstopException if the instance could not keep the order of what is parked
   */
  public static Scope register(Database database, Registration registration) {
    return database.transaction(
        Limits.LONG,
        tx -> {
          String name = registration.consumer();
          SharedSettings.of(registration)
              .bindTo(tx.sql("instances.add_consumer"))
              .bind("name", name)
              .update();
          refuseFormerName(tx, name);
          tx.readTopology(); // the store may have been open for long
          record Known(int id, String ordering, String firstName, Instant now) {}
          Known consumer =
              tx.sql("instances.find_consumer")
                  .bind("name", name)
                  .one(
                      row ->
                          new Known(
                              row.getInt("id"),
                              row.getString("ordering"),
                              row.getString("first_name"),
                              Columns.instant(row, "now")));
          if (consumer.ordering().equals(Labels.of(Ordering.NONE))
              && registration.ordering() != Ordering.NONE) {
            refuseIfParkedWithoutOrder(tx, consumer.id(), registration);
          }
          tx.sql("consumers.restore").bind("consumer", consumer.id()).update();
          return new Scope(
              database,
              consumer.id(),
              consumer.firstName(),
              registration,
              new ConsumerClock(consumer.now()),
              InstanceEncryption.join(tx, consumer.id(), name));
        });
  }

  Upkeep.Notices heartbeat(
      Transaction tx,
      @Nullable String pausedBecause,
      List<String> slowedBecause,
      boolean hasWork,
      boolean hasReplay)
      throws SQLException {
    Beat beat =
        own.bindTo(tx.sql("instances.heartbeat"))
            .bind("id", instanceId)
            .bind("consumer", scope.consumerId())
            .bind("name", scope.registration().instance())
            .bind("version", scope.registration().version())
            .bind("pausedBecause", pausedBecause)
            .bindTexts(
                "slowedBecause",
                slowedBecause.stream().map(words -> StoredText.of(words, 1000)).toList())
            .bind("keyId", scope.encryption().keyId())
            .bindTexts(
                "replays",
                scope.registration().replays().stream().map(Labels::of).sorted().toList())
            .bind("identifiesByOrigin", scope.registration().identifiesByOrigin())
            .bind("opensEnvelopes", scope.registration().opensEnvelopes())
            .one(row -> new Beat(row.getBoolean("steady"), row.getBytes("key_check")));
    scope.encryption().heartbeat(tx, beat.keyCheck());
    // After an outage every instance looks silent, so only one that has been heard may judge.
    if (beat.steady()) {
      tx.sql("instances.discount_silent").bind("consumer", scope.consumerId()).update();
    }
    Upkeep.StoredPauses stored = pauses.read(tx);
    Survey survey = agree(tx);
    if (scope.registration().sources() instanceof MatchedNames matched) {
      matched.offer(survey.inForce().sources());
    }
    return new Upkeep.Notices(stored, survey.anyIdentifiesByOrigin(), hasWork, hasReplay);
  }

  UUID instanceId() {
    return instanceId;
  }

  int leave(Transaction tx) throws SQLException {
    int left = tx.sql("instances.leave").bind("id", instanceId).update();
    agree(tx);
    return left;
  }

  /** Locks the consumer's row only for a change, so that a frozen instance rarely holds it. */
  private Survey agree(Transaction tx) throws SQLException {
    Survey seen = survey(tx);
    if (seen.agreed().equals(seen.inForce())) {
      return seen;
    }
    tx.sql("instances.lock_consumer").bind("consumer", scope.consumerId()).forEach(row -> {});
    Survey locked = survey(tx);
    locked
        .agreed()
        .bindTo(tx.sql("instances.apply_settings"))
        .bind("consumer", scope.consumerId())
        .update();
    if (locked.agreed().ordering() != locked.inForce().ordering()) {
      tx.sql("keys.unblock").bind("consumer", scope.consumerId()).update();
    }
    return locked;
  }

  private Survey survey(Transaction tx) throws SQLException {
    record Row(boolean inForce, SharedSettings settings, boolean identifiesByOrigin) {}
    Map<Boolean, List<Row>> rows =
        tx
            .sql("instances.settings")
            .bind("consumer", scope.consumerId())
            .list(
                row ->
                    new Row(
                        row.getBoolean("in_force"),
                        SharedSettings.read(row),
                        row.getBoolean("identifies_by_origin")))
            .stream()
            .collect(Collectors.partitioningBy(Row::inForce));
    List<Row> instances = requireNonNull(rows.get(false));
    SharedSettings inForce =
        requireNonNull(rows.get(true)).stream().map(Row::settings).findAny().orElse(own);
    return new Survey(
        inForce,
        inForce.agreedAmong(instances.stream().map(Row::settings).toList()),
        requireNonNull(rows.get(true)).stream().anyMatch(Row::identifiesByOrigin));
  }

  /** A new consumer under that name would apply everything again, or share the other's hashes. */
  private static void refuseFormerName(Transaction tx, String name) throws SQLException {
    Optional<String> renamed =
        tx.sql("consumers.renamed_from").bind("name", name).first(row -> row.getString(1));
    if (renamed.isPresent()) {
      throw new BackstopException(
          "Consumer %1$s has been renamed to %2$s. Start it as %2$s, or undo that with 'redrive-cli consumer rename %2$s %1$s'."
              .formatted(name, renamed.get()));
    }
  }

  private static void refuseIfParkedWithoutOrder(
      Transaction tx, int consumerId, Registration registration) throws SQLException {
    long parked =
        tx.sql("instances.parked_without_order")
            .bind("consumer", consumerId)
            .one(row -> row.getLong(1));
    if (parked > 0) {
      throw new BackstopException(
          "Consumer %s cannot change its ordering from NONE to %s yet: later messages would pass %d message(s) that were parked without order. Run it with NONE until 'redrive-cli status' shows nothing parked, then start it again."
              .formatted(registration.consumer(), registration.ordering(), parked));
    }
  }
}
