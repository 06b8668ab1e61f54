package dev.backstop.internal.upkeep;

import dev.backstop.internal.common.Activity;
import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Slowdown;
import dev.backstop.internal.common.Slowdowns;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.Upkeep;
import java.time.Duration;
import java.util.List;

/** Does this instance's share of the consumer's confirmed redrives. */
public final class RedriveAdvancer implements Loops.Periodic {
  private static final Duration RECHECK = Duration.ofMillis(250);
  // Only for tidying up: the heartbeat wakes the consumer for a redrive.
  private static final Duration INTERVAL_WHEN_IDLE = Duration.ofSeconds(15);

  private final Upkeep upkeep;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final Slowdowns slowdowns;
  private final int maxInFlight;
  private final Alarm parkedDue;
  private final Activity activity;
  private final NanoClock clock;
  private long advancedAt;
  private boolean due;

  /** {@code parkedDue} is rung when dead letters have been parked to run. */
  public RedriveAdvancer(
      Upkeep upkeep,
      StoreHealth storeHealth,
      Pauses pauses,
      Slowdowns slowdowns,
      long maxParked,
      Alarm parkedDue,
      Activity activity,
      NanoClock clock) {
    this.upkeep = upkeep;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.slowdowns = slowdowns;
    // Redriven messages are parked ones, and must leave live traffic its share of maxParked.
    this.maxInFlight = (int) Math.min(Integer.MAX_VALUE, maxParked / 2);
    this.parkedDue = parkedDue;
    this.activity = activity;
    this.clock = clock;
    this.advancedAt = clock.now();
  }

  @Override
  public Duration runOnce() {
    due |= activity.isAwake() || clock.since(advancedAt).compareTo(INTERVAL_WHEN_IDLE) >= 0;
    if (!due || !pauses.mayRun()) {
      return RECHECK;
    }
    due = false;
    advancedAt = clock.now();
    Upkeep.Advance advance =
        storeHealth
            .ask(() -> upkeep.advanceRedrives(maxInFlight))
            .orElse(new Upkeep.Advance(false, RECHECK, List.of()));
    if (advance.parked() || !advance.holding().isEmpty() || advance.next().compareTo(RECHECK) < 0) {
      activity.wake();
    }
    if (advance.parked()) {
      parkedDue.ring();
    }
    report(advance.holding());
    return advance.next();
  }

  private void report(List<Long> holding) {
    if (holding.isEmpty()) {
      slowdowns.clear(Slowdown.REDRIVE);
    } else {
      slowdowns.set(
          Slowdown.REDRIVE, "later messages wait for the dead letters of replay " + holding.get(0));
    }
  }
}
