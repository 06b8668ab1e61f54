package dev.backstop.internal.replay;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.effects.Effects;
import dev.backstop.internal.policy.ConsumerBreaker;
import dev.backstop.internal.rules.RetryTiming;
import dev.backstop.spi.AutoRedrives;
import dev.backstop.spi.PlainSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Orders the rehearsals and redrives of {@code autoRedrive}. */
public final class AutoRedriver implements Loops.Periodic {
  private static final Logger log = LoggerFactory.getLogger(AutoRedriver.class);
  private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);
  private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(5);
  private static final Duration EARLIEST_PROBE = Duration.ofSeconds(10);
  // Looking takes at most this share of the time, however many dead letters there are.
  private static final int ONE_PART_IN = 50;

  private final String consumer;
  private final AutoRedrives store;
  private final boolean rehearses;
  private final RetryTiming timing;
  private final Effects effects;
  private final ConsumerBreaker breaker;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final NanoClock clock;

  /** Orders nothing until it is run. */
  public AutoRedriver(
      Settings<?> settings,
      AutoRedrives store,
      Effects effects,
      ConsumerBreaker breaker,
      StoreHealth storeHealth,
      Pauses pauses,
      NanoClock clock) {
    this.consumer = settings.name();
    this.store = store;
    this.rehearses =
        settings.get(PlainSettings.REHEARSABLE) && !settings.registration().version().isEmpty();
    this.timing =
        new RetryTiming(
            Collections.max(List.of(EARLIEST_PROBE, settings.failures().retry().maxDelay())));
    this.effects = effects;
    this.breaker = breaker;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.clock = clock;
  }

  /**
   * Call it before the instance takes any message, or later ones could overtake the dead letters
   * that this version has come to mend. Throws what the store throws.
   */
  public void holdKeys() {
    if (rehearses) {
      store.rehearseUntried();
    } else {
      log.warn(
          "Consumer {} has autoRedrive, but is not rehearsable or has no version. Dead letters that need a fix will wait for a person.",
          consumer);
    }
  }

  @Override
  public Duration runOnce() {
    long began = clock.now();
    if (pauses.mayRun()) {
      storeHealth.attempt(this::order);
    }
    Duration share = clock.since(began).multipliedBy(ONE_PART_IN);
    return Collections.min(
        List.of(LONGEST_INTERVAL, Collections.max(List.of(SHORTEST_INTERVAL, share))));
  }

  private void order() {
    if (rehearses) {
      store.rehearseUntried();
    }
    if (breaker.isOpen() || effects.openBreakers() != null) {
      return;
    }
    for (AutoRedrives.Retryable cause : store.retryable()) {
      timing
          .decide(cause, effects.recovery().since().orElse(null))
          .ifPresent(retry -> store.retry(cause, retry.failedBefore(), retry.probe()));
    }
  }
}
