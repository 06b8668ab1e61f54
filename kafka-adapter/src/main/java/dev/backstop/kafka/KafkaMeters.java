package dev.backstop.kafka;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;

/** The meters of one receiver. Thread-safe. */
final class KafkaMeters implements AutoCloseable {
  private final MeterRegistry registry;
  private final Counter skipped;
  private final Counter resets;
  private final List<Meter> all;
  private volatile double backlog = Double.NaN;
  private volatile long oldestTimestamp = Long.MAX_VALUE;

  KafkaMeters(MeterRegistry registry, String consumer) {
    this.registry = registry;
    Tags tags = Tags.of("consumer", consumer);
    skipped =
        Counter.builder("backstop.offsets.skipped")
            .description("Offsets that Kafka deleted before they were read")
            .tags(tags)
            .register(registry);
    resets =
        Counter.builder("backstop.offsets.resets")
            .description("Times a partition's position was no longer in its log")
            .tags(tags)
            .register(registry);
    all =
        List.of(
            skipped,
            resets,
            Gauge.builder("backstop.backlog", () -> backlog)
                .description("Messages at the broker that the consumer has not finished")
                .tags(tags)
                .register(registry),
            Gauge.builder("backstop.backlog.age", this::ageInSeconds)
                .description("Age of the oldest unfinished message that this instance holds")
                .baseUnit("seconds")
                .tags(tags)
                .register(registry));
  }

  void skipped(long offsets) {
    skipped.increment((double) offsets);
    reset();
  }

  void reset() {
    resets.increment();
  }

  void backlog(double messages) {
    backlog = messages;
  }

  /** {@link Long#MAX_VALUE} if nothing is unfinished. */
  void oldestTimestamp(long millis) {
    oldestTimestamp = millis;
  }

  private double ageInSeconds() {
    return Math.max(0, System.currentTimeMillis() - oldestTimestamp) / 1000.0;
  }

  @Override
  public void close() {
    all.forEach(registry::remove);
  }
}
