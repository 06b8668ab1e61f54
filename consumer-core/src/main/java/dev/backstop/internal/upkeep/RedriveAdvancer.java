package dev.backstop.internal.upkeep;

import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Slowdown;
import dev.backstop.internal.common.Slowdowns;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.Upkeep;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Does this instance's share of the consumer's confirmed redrives. */
public final class RedriveAdvancer implements Loops.Periodic {
  private static final Duration INTERVAL_IN_PAUSE = Duration.ofMillis(250);

  private final Upkeep upkeep;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final Slowdowns slowdowns;
  private final int maxInFlight;
  private final Alarm parkedDue;

  /** {@code parkedDue} is rung when dead letters have been parked to run. */
  public RedriveAdvancer(
      Upkeep upkeep,
      StoreHealth storeHealth,
      Pauses pauses,
      Slowdowns slowdowns,
      long maxParked,
      Alarm parkedDue) {
    this.upkeep = upkeep;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.slowdowns = slowdowns;
    // Redriven messages are parked ones, and must leave live traffic its share of maxParked.
    this.maxInFlight = (int) Math.min(Integer.MAX_VALUE, maxParked / 2);
    this.parkedDue = parkedDue;
  }

  @Override
  public Duration runOnce() {
    Optional<Upkeep.Advance> advance =
        pauses.mayRun()
            ? storeHealth.ask(() -> upkeep.advanceRedrives(maxInFlight))
            : Optional.empty();
    if (advance.filter(Upkeep.Advance::parked).isPresent()) {
      parkedDue.ring();
    }
    List<Long> holding = advance.map(Upkeep.Advance::holding).orElse(List.of());
    if (holding.isEmpty()) {
      slowdowns.clear(Slowdown.REDRIVE);
    } else {
      slowdowns.set(
          Slowdown.REDRIVE,
          "later messages wait for the dead letters of redrive " + holding.get(0));
    }
    return advance.map(Upkeep.Advance::next).orElse(INTERVAL_IN_PAUSE);
  }
}
