package dev.backstop.internal.effects;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts one consumer's calls to one dependency, and reports its fallbacks. */
final class DependencyMeters {
  private static final Logger log = LoggerFactory.getLogger(DependencyMeters.class);
  private static final long FALLBACK_LOG_INTERVAL = TimeUnit.SECONDS.toNanos(10);

  private final String dependency;
  private final Map<CallOutcome, Counter> calls = new EnumMap<>(CallOutcome.class);
  private final Counter fallbacks;
  private final Gauge openBreakers;
  private long unloggedFallbacks;
  private long nextFallbackLog = System.nanoTime();

  DependencyMeters(ProtectionsByKey protections, String consumer, MeterRegistry registry) {
    this.dependency = protections.settings().name();
    Tags tags = Tags.of("consumer", consumer, "dependency", dependency);
    for (CallOutcome outcome : CallOutcome.values()) {
      calls.put(
          outcome,
          Counter.builder("backstop.dependency.calls")
              .description("Calls to a dependency, each counted once however many tries it took")
              .tags(tags.and("result", outcome.label()))
              .register(registry));
    }
    this.fallbacks =
        Counter.builder("backstop.dependency.fallbacks")
            .description("Failed calls that a handler went on without")
            .tags(tags)
            .register(registry);
    this.openBreakers =
        Gauge.builder(
                "backstop.dependency.breaker.open", protections, ProtectionsByKey::openBreakers)
            .description("Open breakers of a dependency, over all its keys")
            .tags(tags)
            .register(registry);
  }

  void count(CallOutcome outcome) {
    requireNonNull(calls.get(outcome)).increment();
  }

  /** Counts a fallback, and logs it without flooding the log in an outage. */
  synchronized void fellBack(String step, Exception failure) {
    fallbacks.increment();
    unloggedFallbacks++;
    long now = System.nanoTime();
    if (now - nextFallbackLog >= 0) {
      log.warn(
          "Step '{}' went on without {} after {}. Fallbacks since the last such line: {}",
          step,
          dependency,
          failure.getClass().getName(),
          unloggedFallbacks);
      unloggedFallbacks = 0;
      nextFallbackLog = now + FALLBACK_LOG_INTERVAL;
    }
  }

  /** The meter that must go when the consumer does; counters keep their totals. */
  Meter gauge() {
    return openBreakers;
  }
}
