package dev.backstop.internal.common;

import static java.util.Objects.requireNonNull;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Labels;
import dev.backstop.triage.Standing;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A consumer's meters. Their names and tags are API. */
public final class Meters {
  private static final Duration[] BUCKETS =
      IntStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** What became of a message after one turn. */
  public enum Ended {
    DONE,
    DUPLICATE,
    IGNORED,
    EXPIRED,
    DEFERRED,
    HELD,
    RETRY,
    WAIT,
    DEAD;

    private final String label = Labels.of(this);
  }

  /** What became of a redriven or a reprocessed message. */
  public enum Redriven {
    PROCESSED,
    FAILED,
    SKIPPED
  }

  /** What a rehearsal has shown of a dead letter. */
  public enum Rehearsal {
    PASSED,
    FAILED,
    INCONCLUSIVE
  }

  /** What a receiver has said of a step in doubt. */
  public enum Lookup {
    FOUND,
    NOT_FOUND,
    FAILED
  }

  private final MeterRegistry registry;
  private final Tags tags;
  private final BiConsumer<Origin, String> onOutcome;
  private final List<Meter> gauges = new CopyOnWriteArrayList<>();
  private final Map<Ended, Counter> messages;
  private final Map<Redriven, Counter> redrives;
  private final Map<Redriven, Counter> reprocessed;
  private final Map<Rehearsal, Counter> rehearsed;
  private final Map<Standing, Counter> reconciled;
  private final Map<Lookup, Counter> lookups;
  private final Map<FailureKind, Counter> failures;
  private final Timer handlerDuration;
  private final Timer commitDuration;
  private final Timer retryDelay;

  /** Registers the counters and timers. {@code onOutcome} hears of each message that is counted. */
  public Meters(MeterRegistry registry, String consumer, BiConsumer<Origin, String> onOutcome) {
    this.onOutcome = onOutcome;
    this.registry = registry;
    this.tags = Tags.of("consumer", consumer);
    this.messages = counters("backstop.messages", "outcome", Ended.class);
    this.redrives = counters("backstop.redrives", "result", Redriven.class);
    this.reprocessed = counters("backstop.reprocessed", "result", Redriven.class);
    this.rehearsed = counters("backstop.rehearsed", "result", Rehearsal.class);
    this.reconciled = counters("backstop.reconciled", "standing", Standing.class);
    this.lookups = counters("backstop.step.lookups", "result", Lookup.class);
    this.failures = counters("backstop.failures", "kind", FailureKind.class);
    this.handlerDuration =
        Timer.builder("backstop.handler.duration")
            .tags(tags)
            .serviceLevelObjectives(BUCKETS)
            .register(registry);
    this.commitDuration =
        Timer.builder("backstop.commit.duration")
            .tags(tags)
            .serviceLevelObjectives(BUCKETS)
            .register(registry);
    this.retryDelay = Timer.builder("backstop.retry.delay").tags(tags).register(registry);
  }

  /** Counts a message. */
  public void count(Ended outcome, Inbound message) {
    requireNonNull(messages.get(outcome)).increment();
    if (!(message instanceof Inbound.Reprocessed)) { // which has had its outcome
      onOutcome.accept(message.message().origin(), outcome.label);
    }
  }

  /** Counts a redriven message. */
  public void count(Redriven result) {
    requireNonNull(redrives.get(result)).increment();
  }

  /** Counts a reprocessed message. */
  public void countReprocessed(Redriven result) {
    requireNonNull(reprocessed.get(result)).increment();
  }

  /** Counts reconciled records. */
  public void countReconciled(Standing standing, long records) {
    requireNonNull(reconciled.get(standing)).increment((double) records);
  }

  /** Counts a rehearsed dead letter. */
  public void countRehearsed(Rehearsal result) {
    requireNonNull(rehearsed.get(result)).increment();
  }

  /** Counts a lookup of a step. */
  public void countLookup(Lookup result) {
    requireNonNull(lookups.get(result)).increment();
  }

  /** Counts a failed attempt. */
  public void count(FailureKind kind) {
    requireNonNull(failures.get(kind)).increment();
  }

  /** Times a handler. */
  public void handlerTook(long nanos) {
    handlerDuration.record(nanos, TimeUnit.NANOSECONDS);
  }

  /** Times a transaction. */
  public void commitTook(long nanos) {
    commitDuration.record(nanos, TimeUnit.NANOSECONDS);
  }

  /** Records the delay before a retry. */
  public void retryIn(Duration delay) {
    retryDelay.record(delay);
  }

  /** A counter tagged with the consumer. */
  public Counter counter(String name, String... moreTags) {
    // registry.counter would link to an overload that Spring Boot 3.5's Micrometer lacks.
    return Counter.builder(name).tags(tags.and(moreTags)).register(registry);
  }

  /** A distribution of amounts, tagged with the consumer. */
  public DistributionSummary summary(String name) {
    return DistributionSummary.builder(name).tags(tags).register(registry);
  }

  /** Adds a gauge that lasts until {@link #close()}. */
  public void gauge(String name, Supplier<Number> value, String... moreTags) {
    gauges.add(Gauge.builder(name, value).tags(tags.and(moreTags)).register(registry));
  }

  /** Adds a gauge that reads 1 or 0. */
  public void flag(String name, BooleanSupplier value) {
    gauge(name, () -> value.getAsBoolean() ? 1 : 0);
  }

  /** Adds a gauge of time. */
  public void age(String name, Supplier<Duration> value, String... moreTags) {
    gauges.add(
        TimeGauge.builder(name, () -> value.get().toMillis(), TimeUnit.MILLISECONDS)
            .tags(tags.and(moreTags))
            .register(registry));
  }

  /** Removes the gauges, which would otherwise repeat their last reading for ever. */
  public void close() {
    gauges.forEach(registry::remove);
  }

  private <E extends Enum<E>> Map<E, Counter> counters(String name, String tag, Class<E> type) {
    Map<E, Counter> counters = new EnumMap<>(type);
    for (E value : type.getEnumConstants()) {
      counters.put(value, counter(name, tag, Labels.of(value)));
    }
    return counters;
  }
}
