package dev.backstop.internal.common;

import org.jspecify.annotations.Nullable;

/** The reasons for a consumer to take or start no more work. */
public final class Brakes {
  private final StoreHealth storeHealth;
  private volatile boolean stopping;
  private volatile @Nullable String operator;
  private volatile @Nullable String full;

  /** Starts with none applied. */
  public Brakes(StoreHealth storeHealth) {
    this.storeHealth = storeHealth;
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
    return !stopping && operator == null && storeHealth.isUp();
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
