package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Action;
import java.time.Duration;
import java.util.List;

/**
 * One instance's share of carrying out its consumer's redrives, and of discarding what was
 * overtaken. All its state is in the database. For one thread.
 */
public final class RedriveEngine {
  private static final Duration IDLE = Duration.ofMillis(500);
  private static final Duration BETWEEN_BATCHES = Duration.ofMillis(50);
  private static final long TIDY_EVERY_NANOS = Duration.ofSeconds(2).toNanos();
  private static final int PRUNE_BATCH = 2000;

  private final Transactions transactions;
  private final int consumerId;
  private long tidyAt = System.nanoTime();

  /** The engine of the consumer with this id. */
  public RedriveEngine(Database database, int consumerId) {
    this.transactions = new Transactions(database);
    this.consumerId = consumerId;
  }

  /** See {@link Upkeep#advanceRedrives}. */
  public Upkeep.Advance advance(int maxInFlight) {
    boolean parked = false;
    Duration next = IDLE;
    List<Long> active =
        transactions.once(
            tx ->
                tx.query("active-redrives").bind("consumer", consumerId).mapTo(Long.class).list());
    for (long id : active) {
      int share = Math.max(1, maxInFlight / active.size());
      Upkeep.Advance step = transactions.once(tx -> Feeder.step(tx, id, share));
      parked |= step.parked();
      next = sooner(next, step.next());
    }
    if (System.nanoTime() - tidyAt >= 0) {
      boolean moreOvertaken = transactions.once(this::discardOvertaken);
      boolean moreItems = transactions.once(this::pruneItems);
      if (moreOvertaken || moreItems) {
        next = sooner(next, BETWEEN_BATCHES);
      } else {
        tidyAt = System.nanoTime() + TIDY_EVERY_NANOS;
      }
    }
    return new Upkeep.Advance(parked, next);
  }

  private boolean discardOvertaken(Tx tx) {
    List<Candidate> seen =
        Candidate.from(
            tx.scan("overtaken").bind("consumer", consumerId).bind("limit", Changes.BATCH));
    if (seen.isEmpty()) {
      return false;
    }
    Tx.LockedKeys keys = tx.lock(seen);
    List<Candidate> locked =
        Candidate.from(
            tx.query("still-overtaken")
                .bind("consumer", consumerId)
                .bindArray("locked", Long.class, Candidate.ids(seen)));
    tx.update("discard", locked).execute();
    keys.refresh();
    new Audit(
            Audit.SYSTEM,
            Action.DISCARD,
            "risk=overtaken",
            "the consumer sets whenOvertaken(DISCARD)")
        .record(tx, locked);
    return seen.size() == Changes.BATCH;
  }

  private boolean pruneItems(Tx tx) {
    return tx.update("prune-items")
            .bind("consumer", consumerId)
            .bind("limit", PRUNE_BATCH)
            .execute()
        > 0;
  }

  private static Duration sooner(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }
}
