package dev.backstop.postgres.internal.upkeep;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.journal.PostgresJournal;
import dev.backstop.postgres.internal.journal.Reservations;
import dev.backstop.postgres.internal.messages.Inbox;
import dev.backstop.postgres.internal.redrive.RedriveEngine;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Depth;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An instance's periodic statements. */
public final class PostgresUpkeep implements Upkeep {
  private static final Logger log = LoggerFactory.getLogger(PostgresUpkeep.class);
  private static final int PRUNE_BATCH = 2_000;
  private static final Duration TERMINATION_MARGIN = Duration.ofSeconds(2);

  private final Scope scope;
  private final Database database;
  private final Inbox inbox;
  private final PostgresJournal journal;
  private final RedriveEngine redrives;
  private final InstancePauses pauses;
  private final Membership membership;

  public PostgresUpkeep(Scope scope, Inbox inbox, PostgresJournal journal) {
    this.scope = scope;
    this.database = scope.database();
    this.inbox = inbox;
    this.redrives = new RedriveEngine(database, scope.consumerId());
    this.journal = journal;
    this.pauses = new InstancePauses(scope);
    this.membership = new Membership(scope, pauses);
  }

  @Override
  public Notices heartbeat(@Nullable String pausedBecause, List<String> slowedBecause) {
    return database.transaction(
        Limits.SHORT, tx -> membership.heartbeat(tx, pausedBecause, slowedBecause));
  }

  @Override
  public void pauseByDeadLetterShare(String reason) {
    database.transaction(Limits.SHORT, tx -> pauses.pauseOwnVersion(tx, reason));
  }

  @Override
  public void leave() {
    database.transaction(Limits.SHORT, membership::leave);
  }

  @Override
  public Depth depth() {
    record Count(String verdict, long deadLetters, long oldestMillis) {}
    return database.transaction(
        Limits.LONG,
        tx -> {
          List<Count> counts =
              tx.sql("upkeep.dead_letters")
                  .bind("consumer", scope.consumerId())
                  .list(
                      row ->
                          new Count(
                              row.getString("verdict"),
                              row.getLong("dead_letters"),
                              row.getLong("oldest")));
          return tx.sql("upkeep.parked")
              .bind("consumer", scope.consumerId())
              .one(
                  row ->
                      new Depth(
                          row.getLong("parked"),
                          row.getLong("held_keys"),
                          counts.stream()
                              .collect(Collectors.toMap(Count::verdict, Count::deadLetters)),
                          Duration.ofMillis(row.getLong("oldest")),
                          Duration.ofMillis(
                              counts.stream().mapToLong(Count::oldestMillis).max().orElse(0))));
        });
  }

  @Override
  public boolean prune() {
    return database.transaction(
        Limits.SHORT,
        tx -> {
          tx.sql("instances.forget").update();
          tx.sql("keys.unblock").bind("consumer", scope.consumerId()).update();
          // The inbox comes last, since pruning it locks the consumer's row.
          return List.of(
                  journal.prune(tx, PRUNE_BATCH),
                  Reservations.prune(tx, scope, PRUNE_BATCH),
                  inbox.prune(tx, PRUNE_BATCH))
              .contains(PRUNE_BATCH);
        });
  }

  @Override
  public boolean terminateStopped() {
    List<Boolean> old =
        database.transaction(
            Limits.SHORT,
            tx ->
                tx.sql("upkeep.terminate_stopped")
                    .bind("margin", TERMINATION_MARGIN.toMillis())
                    .bind("olderThan", scope.messageLimits().lock().toMillis())
                    .list(row -> row.getBoolean(1)));
    int terminated = Collections.frequency(old, true);
    if (terminated > 0) {
      log.warn(
          "Terminated {} transaction(s) of a Backstop process that is stopped or cut off. They rolled back, and their messages will run again.",
          terminated);
    }
    return !old.isEmpty();
  }

  @Override
  public Advance advanceRedrives(int maxInFlight) {
    return redrives.advance(maxInFlight);
  }

  @Override
  public Pool pool() {
    return database.pool();
  }
}
