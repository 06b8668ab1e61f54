package dev.backstop.internal.common;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/**
 * Whether a consumer is awake. One that has had no work for a few seconds is idle: its threads end,
 * and its heartbeat alone looks for stored work. Thread-safe.
 */
public final class Activity {
  private static final Duration LINGER = Duration.ofSeconds(4);
  private static final Duration TICK = Duration.ofSeconds(1);

  private final NanoClock clock;
  private final List<Runnable> onWake = new CopyOnWriteArrayList<>();
  private volatile boolean awake = true;
  private long wokenAt;

  /** Starts awake. */
  public Activity(NanoClock clock) {
    this.clock = clock;
    this.wokenAt = clock.now();
  }

  /** Says that there is work, or will be within a moment. */
  public void wake() {
    synchronized (this) {
      wokenAt = clock.now();
      if (awake) {
        return;
      }
      awake = true;
    }
    onWake.forEach(Runnable::run);
  }

  /** Whether it has work, or had some a moment ago. */
  public boolean isAwake() {
    return awake;
  }

  /** The job that keeps it awake while {@code hasWork}, and lets it fall idle otherwise. */
  public Loops.Periodic following(BooleanSupplier hasWork) {
    return () -> {
      if (hasWork.getAsBoolean()) {
        wake();
      } else {
        idleIfDue();
      }
      return TICK;
    };
  }

  void onWake(Runnable listener) {
    onWake.add(listener);
  }

  private synchronized void idleIfDue() {
    if (clock.since(wokenAt).compareTo(LINGER) >= 0) {
      awake = false;
    }
  }
}
