package dev.backstop.internal.upkeep;

import dev.backstop.internal.common.Activity;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Slowdowns;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.policy.DeadLetterSharePause;
import dev.backstop.spi.Upkeep;
import java.time.Duration;

/**
 * Tells the store that this instance is alive, and hears what operators and other instances want of
 * it, and whether there is stored work. Only a heartbeat ends an outage of the store.
 */
public final class Heartbeat implements Loops.Periodic {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration INTERVAL_IN_OUTAGE = Duration.ofMillis(250);
  private static final long TICKS_PER_BEAT = INTERVAL.dividedBy(INTERVAL_IN_OUTAGE);

  private final Upkeep upkeep;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final Slowdowns slowdowns;
  private final DeadLetterSharePause sharePause;
  private final Activity activity;
  private final Runnable afterBeat;
  private volatile boolean anyIdentifiesByOrigin;
  private volatile boolean hasReplay;
  private long ticks;

  /** {@code afterBeat} hears when a pause may have begun or ended. */
  public Heartbeat(
      Upkeep upkeep,
      StoreHealth storeHealth,
      Pauses pauses,
      Slowdowns slowdowns,
      DeadLetterSharePause sharePause,
      Activity activity,
      Runnable afterBeat) {
    this.upkeep = upkeep;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.slowdowns = slowdowns;
    this.sharePause = sharePause;
    this.activity = activity;
    this.afterBeat = afterBeat;
  }

  /** Beats once, throwing what the store throws. */
  public void beat() {
    sharePause.toRecord().ifPresent(upkeep::pauseByDeadLetterShare);
    Upkeep.Notices notices =
        upkeep.heartbeat(
            wouldEndOutage() ? null : slowdowns.pausedBecause(), slowdowns.slowedBecause());
    pauses.stored(notices.pauses());
    if (notices.pauses().byDeadLetterShare() != null) {
      sharePause.recorded();
    }
    anyIdentifiesByOrigin = notices.anyIdentifiesByOrigin();
    hasReplay = notices.hasReplay();
    storeHealth.up();
    if (notices.hasWork()) {
      activity.wake();
    }
    afterBeat.run();
  }

  @Override
  public Duration runOnce() {
    boolean due = ++ticks % TICKS_PER_BEAT == 0 || wouldEndOutage();
    if (due) {
      storeHealth.attempt(this::beat);
      // Also after a beat that found the store busy: a stopped process may be what it waited for.
      if (storeHealth.isUp()) {
        storeHealth.attempt(upkeep::watchServer);
      }
    }
    return INTERVAL_IN_OUTAGE;
  }

  private boolean wouldEndOutage() {
    return !storeHealth.isUp() && !storeHealth.isPartial();
  }

  /** Whether some live instance of the consumer has no idempotency key. */
  public boolean anyIdentifiesByOrigin() {
    return anyIdentifiesByOrigin;
  }

  /** Whether the consumer has a replay that needs a carrier. */
  public boolean hasReplay() {
    return hasReplay;
  }

  /** Says that this instance has stopped, if the store can be reached. */
  public void leave() {
    if (!wouldEndOutage()) {
      storeHealth.attempt(upkeep::leave);
    }
  }
}
