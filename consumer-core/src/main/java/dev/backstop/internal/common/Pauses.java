package dev.backstop.internal.common;

import dev.backstop.spi.Upkeep;
import org.jspecify.annotations.Nullable;

/** The reasons for a consumer to take or start no work. */
public final class Pauses {
  private final StoreHealth storeHealth;
  private volatile boolean started;
  private volatile boolean stopping;
  private volatile Upkeep.StoredPauses stored = Upkeep.StoredPauses.NONE;
  private volatile @Nullable String shareReached;
  private volatile @Nullable String full;

  /** Paused until {@link #start()}. */
  public Pauses(StoreHealth storeHealth) {
    this.storeHealth = storeHealth;
  }

  /** Every check of the start has passed. */
  public void start() {
    started = true;
  }

  /** From now on, work that has not started is handed back. */
  public void stop() {
    stopping = true;
  }

  /** Whether the consumer is stopping. */
  public boolean stopping() {
    return stopping;
  }

  /** Follows the pauses that the store holds for this instance. */
  public void stored(Upkeep.StoredPauses pauses) {
    stored = pauses;
  }

  /** Pauses intake for dead letters that the store has not heard of yet, or resumes on null. */
  public void shareReached(@Nullable String reason) {
    shareReached = reason;
  }

  /** Pauses intake because too much is stored, or resumes on null. */
  public void full(@Nullable String reason) {
    full = reason;
  }

  /** Whether an operator has paused all the consumer's work. */
  public boolean pausedWhole() {
    return stored.whole() != null;
  }

  /** Whether the handlers of parked messages may start. */
  public boolean mayRun() {
    // A version that is known to be broken must not get the messages that its successor has parked.
    return mayRead() && !pausedWhole() && !stored.superseded();
  }

  /** Whether work that runs no handler may go on. */
  public boolean mayRead() {
    return started && !stopping && storeHealth.isUp();
  }

  /** Whether the handlers of live messages may start, provided that {@link #mayRun any may}. */
  public boolean mayRunLive() {
    return stored.intake() == null && bySharePause() == null;
  }

  /** Whether to fetch from the broker. */
  public boolean mayReceive() {
    return mayRun() && mayRunLive() && full == null && !stored.forReprocess();
  }

  /** Lets {@code slowdowns} see these pauses. */
  public void reportTo(Slowdowns slowdowns) {
    slowdowns.watch(Slowdown.STORE_DOWN, storeHealth::outage);
    slowdowns.watch(Slowdown.PAUSED, () -> prefixed("paused by an operator: ", stored.whole()));
    slowdowns.watch(
        Slowdown.INTAKE_PAUSED, () -> prefixed("intake paused by an operator: ", stored.intake()));
    slowdowns.watch(Slowdown.DEAD_LETTER_SHARE, this::bySharePause);
    slowdowns.watch(Slowdown.STORE_FULL, () -> full);
    slowdowns.watch(
        Slowdown.REPROCESS,
        () ->
            stored.forReprocess()
                ? "new messages wait a moment, so that a reprocess can end"
                : null);
  }

  private @Nullable String bySharePause() {
    String recorded = stored.byDeadLetterShare();
    return recorded != null ? recorded : shareReached;
  }

  private static @Nullable String prefixed(String prefix, @Nullable String reason) {
    return reason == null ? null : prefix + reason;
  }
}
