package dev.backstop.internal.common;

import org.jspecify.annotations.Nullable;

/** The reasons for a consumer to take or start no work. */
public final class Pauses {
  private final StoreHealth storeHealth;
  private volatile boolean started;
  private volatile boolean stopping;
  private volatile @Nullable String operator;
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

  /** Pauses everything for an operator's reason, or resumes on null. */
  public void operator(@Nullable String reason) {
    operator = reason;
  }

  /** Pauses intake because too much is stored, or resumes on null. */
  public void full(@Nullable String reason) {
    full = reason;
  }

  /** Whether handlers may start. */
  public boolean mayRun() {
    return started && !stopping && operator == null && storeHealth.isUp();
  }

  /** Whether to fetch from the broker. */
  public boolean mayReceive() {
    return mayRun() && full == null;
  }

  /** Why intake is paused, or null. */
  public @Nullable String pausedBecause() {
    String outage = storeHealth.outage();
    String byOperator = operator;
    return outage != null
        ? outage
        : byOperator != null ? "paused by an operator: " + byOperator : full;
  }
}
