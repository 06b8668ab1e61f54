package dev.backstop;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.InstanceName;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Source;
import dev.backstop.spi.Store;
import dev.backstop.spi.TransactionOpener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link BackstopConsumer}. A source, a store and a handler are required.
 *
 * @param <T> the decoded payload
 */
public final class ConsumerBuilder<T> {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private final String name;
  private final Decoder<T> decoder;
  private final List<Function<Throwable, Optional<FailureKind>>> rules = new ArrayList<>();
  private final List<Destination> destinations = new ArrayList<>();
  private @Nullable Destination copyDeadLettersTo;
  private @Nullable Source source;
  private @Nullable Store store;
  private @Nullable MessageHandler<T> handler;
  private @Nullable Function<Message<T>, @Nullable String> idempotencyKey;
  private @Nullable Function<Message<T>, String> conflictDigest;
  private @Nullable Function<Message<T>, Optional<String>> replayRule;
  private @Nullable TransactionOpener transactionOpener;
  private @Nullable Ordering ordering;
  private @Nullable Duration replayWindow;
  private RetryPolicy retry = RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofMinutes(5));
  private WhenOvertaken whenOvertaken = WhenOvertaken.UNSAFE;
  private UnaryOperator<String> redact = UnaryOperator.identity();
  private Duration handlerTimeout = Duration.ofSeconds(30);
  private Duration drainTimeout = Duration.ofSeconds(20);
  private Duration giveUpAfter = Duration.ofHours(24);
  private Duration retention = Duration.ofDays(14);
  private Duration lease = Duration.ofSeconds(30);
  private int concurrency = 64;
  private int maxInFlight = 10_000;
  private long maxInFlightBytes = 64L << 20;
  private int maxMessageBytes = 16 << 20;
  private long maxParked = 1_000_000;
  private long maxDeadLetters = 1_000_000;
  private int maxRedrives = 5;
  private int breakerWindow = 50;
  private boolean breakerCountsUnexpected;
  private MeterRegistry meterRegistry = Metrics.globalRegistry;
  private ObservationRegistry observationRegistry = ObservationRegistry.NOOP;

  ConsumerBuilder(String name, Decoder<T> decoder) {
    check(
        NAME.matcher(name).matches(),
        "a consumer's name is 1 to 100 letters, digits, dots, dashes or underscores, and starts with a letter or digit");
    this.name = name;
    this.decoder = requireNonNull(decoder, "decoder");
  }

  /** Where messages come from: a {@code KafkaSource} or an {@code SqsSource}. */
  public ConsumerBuilder<T> source(Source source) {
    this.source = source;
    return this;
  }

  /** Where outcomes are kept: a {@code PostgresStore} on the database the handler writes to. */
  public ConsumerBuilder<T> store(Store store) {
    this.store = store;
    return this;
  }

  /** What to do with each message. */
  public ConsumerBuilder<T> handler(MessageHandler<T> handler) {
    this.handler = handler;
    return this;
  }

  /**
   * What makes two messages the same. The default, the message's origin, catches redeliveries but
   * not a producer that sends twice. A null or blank key makes a dead letter. Not called for
   * tombstones.
   */
  public ConsumerBuilder<T> idempotencyKey(Function<Message<T>, @Nullable String> idempotencyKey) {
    this.idempotencyKey = idempotencyKey;
    return this;
  }

  /**
   * What two messages with one idempotency key must agree on, or the second is a {@code conflict}
   * dead letter. Default: every byte of the payload. A constant turns the check off.
   */
  public ConsumerBuilder<T> conflictDigest(Function<Message<T>, String> conflictDigest) {
    this.conflictDigest = conflictDigest;
    return this;
  }

  /**
   * Adds to where the handler may {@linkplain HandlerContext#publish publish}. Each destination is
   * checked at start, and is sent whatever an earlier run left in the outbox.
   */
  public ConsumerBuilder<T> publishesTo(Destination... destinations) {
    this.destinations.addAll(List.of(destinations));
    return this;
  }

  /**
   * Sends a copy of each dead letter, through the outbox, for alarms that watch a topic or a queue.
   * Backstop never reads or empties it.
   */
  public ConsumerBuilder<T> copyDeadLettersTo(Destination destination) {
    this.copyDeadLettersTo = requireNonNull(destination, "destination");
    return this;
  }

  /** When and how often to try again. Default: 1 s doubling to 5 min, 10 attempts. */
  public ConsumerBuilder<T> retry(RetryPolicy retry) {
    this.retry = retry;
    return this;
  }

  /**
   * Treats an exception of this type, anywhere in a cause chain, as {@code TRANSIENT}, {@code
   * UNEXPECTED} or {@code PERMANENT}. Rules apply in the order given, before the built-in ones.
   */
  public ConsumerBuilder<T> classify(Class<? extends Throwable> type, FailureKind kind) {
    check(
        Classifier.RULE_KINDS.contains(kind),
        "classify takes TRANSIENT, UNEXPECTED or PERMANENT, not " + kind);
    return classify(failure -> type.isInstance(failure) ? Optional.of(kind) : Optional.empty());
  }

  /** Like {@link #classify(Class, FailureKind)}, by a rule asked about each cause in the chain. */
  public ConsumerBuilder<T> classify(Function<Throwable, Optional<FailureKind>> rule) {
    rules.add(rule);
    return this;
  }

  /** Default: {@code KEY} on Kafka and FIFO queues, {@code NONE} on standard queues. */
  public ConsumerBuilder<T> ordering(Ordering ordering) {
    this.ordering = ordering;
    return this;
  }

  /** What becomes of a dead letter that a later message has passed. Default {@code UNSAFE}. */
  public ConsumerBuilder<T> whenOvertaken(WhenOvertaken whenOvertaken) {
    this.whenOvertaken = whenOvertaken;
    return this;
  }

  /**
   * Gives a reason not to redrive a message, which makes its verdict {@code unsafe}. It is asked
   * when the message fails, and again just before a redrive runs it.
   */
  public ConsumerBuilder<T> replayRule(Function<Message<T>, Optional<String>> replayRule) {
    this.replayRule = replayRule;
    return this;
  }

  /** The age at which a dead letter is stale. Default: the retention, which it may not exceed. */
  public ConsumerBuilder<T> replayWindow(Duration replayWindow) {
    this.replayWindow = positive("replayWindow", replayWindow);
    return this;
  }

  /** How often one dead letter may be redriven. Default 5. */
  public ConsumerBuilder<T> maxRedrives(int maxRedrives) {
    this.maxRedrives = atLeastOne("maxRedrives", maxRedrives);
    return this;
  }

  /** How long duplicates are recognised. Default 14 days. Dead letters never expire. */
  public ConsumerBuilder<T> retention(Duration retention) {
    this.retention = positive("retention", retention);
    return this;
  }

  /** Rewrites reasons and stack traces before they are stored. Payloads are kept exactly. */
  public ConsumerBuilder<T> redact(UnaryOperator<String> redact) {
    this.redact = redact;
    return this;
  }

  /** How many handlers run at once. Default 64. */
  public ConsumerBuilder<T> concurrency(int concurrency) {
    this.concurrency = atLeastOne("concurrency", concurrency);
    return this;
  }

  /** How long one attempt may take before it is revoked as a transient failure. Default 30 s. */
  public ConsumerBuilder<T> handlerTimeout(Duration handlerTimeout) {
    check(
        handlerTimeout.compareTo(Duration.ofDays(1)) <= 0,
        "handlerTimeout (%s) must be at most a day".formatted(handlerTimeout));
    this.handlerTimeout = positive("handlerTimeout", handlerTimeout);
    return this;
  }

  /** How long stopping waits for running handlers. Default 20 s. */
  public ConsumerBuilder<T> drainTimeout(Duration drainTimeout) {
    this.drainTimeout = positive("drainTimeout", drainTimeout);
    return this;
  }

  /** How long a message waits out an outage before it is a safe dead letter. Default 24 h. */
  public ConsumerBuilder<T> giveUpAfter(Duration giveUpAfter) {
    this.giveUpAfter = positive("giveUpAfter", giveUpAfter);
    return this;
  }

  /** How long a dead instance keeps its parked keys from the others. Default 30 s, at least 1 s. */
  public ConsumerBuilder<T> lease(Duration lease) {
    check(
        lease.toSeconds() >= 1,
        "lease (%s) must be at least 1 s, or it expires between renewals".formatted(lease));
    this.lease = positive("lease", lease);
    return this;
  }

  /** How many unfinished messages in memory pause intake. Default 10,000. */
  public ConsumerBuilder<T> maxInFlight(int maxInFlight) {
    this.maxInFlight = atLeastOne("maxInFlight", maxInFlight);
    return this;
  }

  /** How many bytes of unfinished messages in memory pause intake. Default 64 MiB. */
  public ConsumerBuilder<T> maxInFlightBytes(long maxInFlightBytes) {
    this.maxInFlightBytes = atLeastOne("maxInFlightBytes", maxInFlightBytes);
    return this;
  }

  /** The largest payload to decode; a larger one is a dead letter, kept whole. Default 16 MiB. */
  public ConsumerBuilder<T> maxMessageBytes(int maxMessageBytes) {
    this.maxMessageBytes = atLeastOne("maxMessageBytes", maxMessageBytes);
    return this;
  }

  /** How many parked messages, over all instances, pause intake. Default 1,000,000. */
  public ConsumerBuilder<T> maxParked(long maxParked) {
    this.maxParked = atLeastOne("maxParked", maxParked);
    return this;
  }

  /** How many dead letters pause intake. Default 1,000,000. */
  public ConsumerBuilder<T> maxDeadLetters(long maxDeadLetters) {
    this.maxDeadLetters = atLeastOne("maxDeadLetters", maxDeadLetters);
    return this;
  }

  /**
   * How many recent messages the consumer's breaker judges. It opens when nine in ten of them
   * failed as transient. Default 50; zero turns it off.
   */
  public ConsumerBuilder<T> breakerWindow(int breakerWindow) {
    check(
        breakerWindow == 0 || (breakerWindow >= 10 && breakerWindow <= 100_000),
        "breakerWindow (%d) must be 0 (off) or from 10 to 100,000, so that a few bad messages cannot open it"
            .formatted(breakerWindow));
    this.breakerWindow = breakerWindow;
    return this;
  }

  /** Whether unexpected failures count toward the consumer's breaker too. Default false. */
  public ConsumerBuilder<T> breakerCountsUnexpected(boolean breakerCountsUnexpected) {
    this.breakerCountsUnexpected = breakerCountsUnexpected;
    return this;
  }

  /** Where meters go. Default: Micrometer's global registry. */
  public ConsumerBuilder<T> meterRegistry(MeterRegistry meterRegistry) {
    this.meterRegistry = meterRegistry;
    return this;
  }

  /** Observes each attempt, continuing the trace in the message's headers. Default: none. */
  public ConsumerBuilder<T> observationRegistry(ObservationRegistry observationRegistry) {
    this.observationRegistry = observationRegistry;
    return this;
  }

  /** Hands each handler's transaction to a framework. The Spring Boot starter sets this. */
  public ConsumerBuilder<T> transactionOpener(TransactionOpener transactionOpener) {
    this.transactionOpener = transactionOpener;
    return this;
  }

  /**
   * Builds the consumer without starting it.
   *
   * @throws IllegalArgumentException if a setting is missing or contradicts another
   */
  public BackstopConsumer build() {
    Source from = required("source", source);
    Ordering order =
        Objects.requireNonNullElse(ordering, from.ordered() ? Ordering.KEY : Ordering.NONE);
    Duration window = Objects.requireNonNullElse(replayWindow, retention);
    check(
        order == Ordering.NONE || from.ordered(),
        "ordering (%s) needs Kafka or a FIFO queue, since a standard queue has no order; use NONE"
            .formatted(order));
    check(
        whenOvertaken == WhenOvertaken.UNSAFE || order == Ordering.KEY,
        "whenOvertaken (%s) has no effect with ordering %s, where nothing is overtaken; drop it or use KEY"
            .formatted(whenOvertaken, order));
    check(
        window.compareTo(retention) <= 0,
        "replayWindow (%s) must not exceed retention (%s), or a redrive could repeat a forgotten message"
            .formatted(window, retention));
    check(
        concurrency <= maxInFlight,
        "concurrency (%d) must not exceed maxInFlight (%d), or handlers would stand idle"
            .formatted(concurrency, maxInFlight));
    check(
        conflictDigest == null || idempotencyKey != null,
        "conflictDigest needs an idempotencyKey: messages that are identified by their origin cannot conflict");
    return new BackstopConsumer(
        new Settings<>(
            new Registration(
                name,
                InstanceName.get(),
                order,
                whenOvertaken,
                retention,
                window,
                maxRedrives,
                handlerTimeout,
                lease),
            from,
            required("store", store),
            transactionOpener,
            new Settings.Code<>(
                decoder, required("handler", handler), idempotencyKey, conflictDigest, replayRule),
            new Settings.Failures(
                retry,
                giveUpAfter,
                List.copyOf(rules),
                redact,
                breakerWindow,
                breakerCountsUnexpected),
            new Settings.Capacity(
                concurrency,
                maxInFlight,
                maxInFlightBytes,
                maxMessageBytes,
                maxParked,
                maxDeadLetters),
            new Settings.Publishing(List.copyOf(destinations), copyDeadLettersTo),
            drainTimeout,
            meterRegistry,
            observationRegistry));
  }

  private <V> V required(String setting, @Nullable V value) {
    if (value == null) {
      throw new IllegalArgumentException(
          "consumer %s has no %s; call %s(...) before build()".formatted(name, setting, setting));
    }
    return value;
  }

  private static Duration positive(String setting, Duration value) {
    check(
        value.compareTo(Duration.ofMillis(1)) >= 0 && value.compareTo(LONGEST) <= 0,
        "%s (%s) must be between 1 ms and 100 years".formatted(setting, value));
    return value;
  }

  private static <N extends Number> N atLeastOne(String setting, N value) {
    check(value.longValue() >= 1, "%s (%s) must be at least 1".formatted(setting, value));
    return value;
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
