package dev.backstop.internal.upkeep;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Slowdowns;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.policy.DeadLetterSharePause;
import dev.backstop.spi.Upkeep;
import java.time.Duration;

/**
 * Tells the store that this instance is alive, and hears what operators and other instances want of
 * it. Only a heartbeat ends an outage of the store.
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
  private final Runnable afterBeat;
  private volatile boolean anyIdentifiesByOrigin;
  private long ticks;

  /** {@code afterBeat} hears when a pause may have begun or ended. */
  public Heartbeat(
      Upkeep upkeep,
      StoreHealth storeHealth,
      Pauses pauses,
      Slowdowns slowdowns,
      DeadLetterSharePause sharePause,
      Runnable afterBeat) {
    this.upkeep = upkeep;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.slowdowns = slowdowns;
    this.sharePause = sharePause;
    this.afterBeat = afterBeat;
  }

  /** Beats once, throwing what the store throws. */
  public void beat() {
    sharePause.toRecord().ifPresent(upkeep::pauseByDeadLetterShare);
    Upkeep.Notices notices =
        upkeep.heartbeat(
            storeHealth.isUp() ? slowdowns.pausedBecause() : null, slowdowns.slowedBecause());
    pauses.stored(notices.pauses());
    if (notices.pauses().byDeadLetterShare() != null) {
      sharePause.recorded();
    }
    anyIdentifiesByOrigin = notices.anyIdentifiesByOrigin();
    storeHealth.up();
    afterBeat.run();
  }

  @Override
  public Duration runOnce() {
    boolean due = ++ticks % TICKS_PER_BEAT == 0 || !storeHealth.isUp();
    if (due) {
      storeHealth.attempt(this::beat);
      // Also after a beat that found the store busy: a stopped process may be what it waited for.
      if (storeHealth.isUp()) {
        storeHealth.attempt(upkeep::terminateStopped);
      }
    }
    return INTERVAL_IN_OUTAGE;
  }

  /** Whether some live instance of the consumer has no idempotency key. */
  public boolean anyIdentifiesByOrigin() {
    return anyIdentifiesByOrigin;
  }

  /** Says that this instance has stopped, if the store can be reached. */
  public void leave() {
    if (storeHealth.isUp()) {
      storeHealth.attempt(upkeep::leave);
    }
  }
}
