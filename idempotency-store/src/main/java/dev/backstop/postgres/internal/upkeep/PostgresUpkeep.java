package dev.backstop.postgres.internal.upkeep;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.journal.PostgresJournal;
import dev.backstop.postgres.internal.journal.Reservations;
import dev.backstop.postgres.internal.messages.DueKeys;
import dev.backstop.postgres.internal.ratelimits.PostgresRateLimits;
import dev.backstop.postgres.internal.replay.ActiveReplay;
import dev.backstop.postgres.internal.replay.PostgresReprocesses;
import dev.backstop.postgres.internal.replay.RedriveEngine;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Depth;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An instance's periodic statements. */
public final class PostgresUpkeep implements Upkeep {
  private static final int PRUNE_BATCH = 2_000;
  private static final String READ_ONLY = "25006";

  private final Scope scope;
  private final Database database;
  private final InboxPruning inboxPruning;
  private final PostgresJournal journal;
  private final RedriveEngine redrives;
  private final InstancePauses pauses;
  private final Membership membership;
  private final DueKeys dueKeys;
  private final ServerWatch serverWatch;

  public PostgresUpkeep(
      Scope scope,
      UUID instanceId,
      PostgresJournal journal,
      DueKeys dueKeys,
      ServerWatch serverWatch) {
    this.scope = scope;
    this.database = scope.database();
    this.inboxPruning = InboxPruning.of(scope);
    this.redrives = new RedriveEngine(database, scope.consumerId());
    this.journal = journal;
    this.dueKeys = dueKeys;
    this.serverWatch = serverWatch;
    this.pauses = new InstancePauses(scope);
    this.membership = new Membership(scope, instanceId, pauses);
  }

  @Override
  public Notices heartbeat(@Nullable String pausedBecause, List<String> slowedBecause) {
    Notices notices = recordHeartbeat(pausedBecause, slowedBecause);
    // Only a heartbeat ends an outage, so it must fail while a Citus worker does.
    database.topology().awaitCommits();
    return notices;
  }

  private Notices recordHeartbeat(@Nullable String pausedBecause, List<String> slowedBecause) {
    try {
      Notices notices =
          database.transaction(Limits.SHORT, tx -> heartbeat(tx, pausedBecause, slowedBecause));
      database.outageSignals().withdraw(membership.instanceId());
      scope.encryption().requireKey();
      return notices;
    } catch (StoreUnavailableException e) {
      String state = SqlErrors.state(e);
      if (e.isPartial() || state.equals(READ_ONLY)) {
        database.outageSignals().show(membership.instanceId(), state);
      }
      throw e;
    }
  }

  private Notices heartbeat(
      Transaction tx, @Nullable String pausedBecause, List<String> slowedBecause)
      throws SQLException {
    List<ActiveReplay> replays = ActiveReplay.of(tx, scope.consumerId());
    boolean hasWork = dueKeys.next(tx).isPresent() || !replays.isEmpty();
    return membership.heartbeat(
        tx,
        pausedBecause,
        slowedBecause,
        hasWork,
        replays.stream().anyMatch(ActiveReplay::needsCarrier));
  }

  @Override
  public void pauseByDeadLetterShare(String reason) {
    database.transaction(Limits.SHORT, tx -> pauses.pauseOwnVersion(tx, reason));
  }

  @Override
  public void leave() {
    database.outageSignals().withdraw(membership.instanceId());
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
                          row.getLong("deferred"),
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
          boolean leftSome =
              List.of(
                      journal.prune(tx, PRUNE_BATCH),
                      Reservations.prune(tx, scope, PRUNE_BATCH),
                      PostgresRateLimits.prune(tx, PRUNE_BATCH),
                      PostgresReprocesses.pruneEdits(tx, scope.consumerId(), PRUNE_BATCH))
                  .contains(PRUNE_BATCH);
          // The inbox comes last, since pruning it locks the consumer's row.
          return inboxPruning.prune(tx, PRUNE_BATCH) || leftSome;
        });
  }

  @Override
  public boolean terminateStopped() {
    return serverWatch.terminateStopped(scope.messageLimits().lock())
        || database.topology().holdsLocks();
  }

  @Override
  public void watchServer() {
    serverWatch.lookIfDue();
  }

  @Override
  public Optional<BlockedVacuum> blockedVacuum() {
    return database.vacuumHorizon().blocked();
  }

  @Override
  public Optional<String> cannotDecrypt() {
    return scope.encryption().cannotDecrypt();
  }

  @Override
  public Optional<String> notEncrypting() {
    return scope.encryption().notEncrypting();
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
