package dev.backstop;

import static dev.backstop.Contradictions.check;
import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.Settings;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.run.ReadableViews;
import dev.backstop.spi.Destination;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingValues;
import dev.backstop.spi.Source;
import dev.backstop.spi.Store;
import dev.backstop.spi.TransactionOpener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link BackstopConsumer}. A source, a store and a handler are required.
 *
 * @param <T> the decoded payload
 */
public final class ConsumerBuilder<T> {
  private final String name;
  private final Decoder<T> decoder;
  private final List<Function<Throwable, Optional<FailureKind>>> rules = new ArrayList<>();
  private final List<Destination> destinations = new ArrayList<>();
  private final Map<String, StepLookup<T>> stepLookups = new HashMap<>();
  private @Nullable Destination copyDeadLettersTo;
  private @Nullable Source source;
  private @Nullable Store store;
  private @Nullable MessageHandler<T> handler;
  private Settings.@Nullable Batching<T> batching;
  private @Nullable Function<Message<T>, @Nullable String> orderingKey;
  private @Nullable Function<Message<T>, @Nullable String> idempotencyKey;
  private @Nullable Function<Message<T>, String> conflictDigest;
  private @Nullable Function<Message<T>, Optional<String>> replayRule;
  private @Nullable Function<T, @Nullable String> readableView;
  private @Nullable TransactionOpener transactionOpener;
  private SettingValues plain = SettingValues.NONE;
  private RetryPolicy retry = PlainSettings.DEFAULT_RETRY;
  private UnaryOperator<String> redact = UnaryOperator.identity();
  private MeterRegistry meterRegistry = Metrics.globalRegistry;
  private ObservationRegistry observationRegistry = ObservationRegistry.NOOP;

  ConsumerBuilder(String name, Decoder<T> decoder) {
    check(Registration.NAME.matcher(name).matches(), Registration.NAME_RULE);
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
   * What to do with each list of messages, in place of a {@link #handler}. A list has one
   * transaction and one {@link #handlerTimeout}.
   *
   * @param maxSize the most messages in a list, at most {@link #maxInFlight}. Too low, and each
   *     message pays more of a transaction. Too high, and one failure repeats more work.
   * @param maxWait how long a list that is not full waits for more messages, at most a minute. Too
   *     short, and light traffic gives small lists. Too long, and it is delayed by that much.
   */
  public ConsumerBuilder<T> batchHandler(int maxSize, Duration maxWait, BatchHandler<T> handler) {
    check(maxSize >= 1, "a batch's maxSize (%d) must be at least 1".formatted(maxSize));
    check(
        !maxWait.isNegative() && maxWait.compareTo(Duration.ofMinutes(1)) <= 0,
        "a batch's maxWait (%s) must be from zero to a minute".formatted(maxWait));
    this.batching = new Settings.Batching<>(requireNonNull(handler, "handler"), maxSize, maxWait);
    return this;
  }

  /**
   * What makes two messages the same. The default, the message's origin, catches redeliveries but
   * not a producer that sends twice. A null or blank key makes a dead letter. A tombstone is
   * identified by its origin unless this gives a key without reading the payload.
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

  /**
   * When and how often to try again. Default: 1 s doubling to 5 min, 10 attempts. With too few
   * attempts, a passing fault makes dead letters. With too many, a message that can never succeed
   * holds back its key for longer.
   */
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

  /**
   * Which messages wait for one another. Default: {@code KEY} on Kafka and FIFO queues, {@code
   * NONE} on standard queues.
   */
  public ConsumerBuilder<T> ordering(Ordering ordering) {
    return set(PlainSettings.ORDERING, ordering);
  }

  /**
   * On a standard SQS queue, has an instance run one message at a time of those that get the same
   * key. It promises no order, and other instances do not wait. A message with a null key waits for
   * no other.
   */
  public ConsumerBuilder<T> orderingKey(Function<Message<T>, @Nullable String> orderingKey) {
    this.orderingKey = requireNonNull(orderingKey, "orderingKey");
    return this;
  }

  /**
   * Ends a message as {@code expired}, without its handler, once its timestamp is older than this
   * by the database's clock. Default: never. Too short, and a backlog or an outage drops messages
   * that were still wanted. Too long, and some are acted on when that does more harm than good.
   */
  public ConsumerBuilder<T> expireAfter(Duration expireAfter) {
    return set(PlainSettings.EXPIRE_AFTER, expireAfter);
  }

  /**
   * What becomes of a dead letter once a later message of its key is done. Default {@code UNSAFE}.
   */
  public ConsumerBuilder<T> whenOvertaken(WhenOvertaken whenOvertaken) {
    return set(PlainSettings.WHEN_OVERTAKEN, whenOvertaken);
  }

  /**
   * Gives a reason not to redrive a message, which makes its verdict {@code unsafe}. It is asked
   * when the message fails, and again just before a redrive runs it.
   */
  public ConsumerBuilder<T> replayRule(Function<Message<T>, Optional<String>> replayRule) {
    this.replayRule = replayRule;
    return this;
  }

  /**
   * The age at which a dead letter is stale, and needs approval before a redrive. Default: the
   * retention, which it may not exceed, or expireAfter if that is shorter. Too short, and ordinary
   * redrives need approval. Too long, and a message may be applied when it is no longer wanted.
   */
  public ConsumerBuilder<T> replayWindow(Duration replayWindow) {
    return set(PlainSettings.REPLAY_WINDOW, replayWindow);
  }

  /**
   * How often one dead letter may be redriven. Default 5. Too low, and an operator must lift the
   * cap after a fix that did not work. Too high, and a message that can never succeed repeats its
   * calls to other systems with each redrive.
   */
  public ConsumerBuilder<T> maxRedrives(int maxRedrives) {
    return set(PlainSettings.MAX_REDRIVES, maxRedrives);
  }

  /**
   * How long a finished message is remembered, so that a copy of it is skipped. Default 14 days.
   * Too short, and a late copy or a rewound topic is applied twice. Too long, and the inbox, which
   * has a row for each message, takes more disk and memory. Dead letters never expire.
   */
  public ConsumerBuilder<T> retention(Duration retention) {
    return set(PlainSettings.RETENTION, retention);
  }

  /**
   * Whether to store Avro's or Protobuf's own text of a message that fails, for operators to read.
   * Default false. It shows whatever the decoder has decrypted, unless {@link #redact} removes
   * that.
   */
  public ConsumerBuilder<T> readableViews(boolean readableViews) {
    return set(PlainSettings.READABLE_VIEWS, readableViews);
  }

  /**
   * Makes the text that operators read in place of a failed message's payload, or null for none. It
   * takes the place of {@link #readableViews}. If the text is JSON, they can select by its fields.
   * It is redacted and cut at 16,000 characters, and making it may take two seconds.
   */
  public ConsumerBuilder<T> readableView(Function<T, @Nullable String> readableView) {
    this.readableView = readableView;
    return this;
  }

  /** Rewrites reasons, stack traces and readable views before they are stored, but no payload. */
  public ConsumerBuilder<T> redact(UnaryOperator<String> redact) {
    this.redact = redact;
    return this;
  }

  /**
   * How many handlers run at once in one instance. Default 64. Too low, and handlers that wait on
   * other systems limit the throughput. Too high, and they queue for connections, overload what
   * they call, and may time out.
   */
  public ConsumerBuilder<T> concurrency(int concurrency) {
    return set(PlainSettings.CONCURRENCY, concurrency);
  }

  /**
   * Runs the handler on up to this many messages, one after another, in one transaction. It takes
   * those that are ready and waits for none. Default 1; try 50 for a quick handler that reads the
   * database. If one message fails or makes a call, the transaction is rolled back and each runs
   * again, with no attempt spent. Too high, and that repeats more work, and rows stay locked
   * longer.
   */
  public ConsumerBuilder<T> messagesPerTransaction(int messagesPerTransaction) {
    return set(PlainSettings.MESSAGES_PER_TRANSACTION, messagesPerTransaction);
  }

  /**
   * How long one attempt may take before it is revoked as a transient failure. Default 30 s, at
   * most a day. Too short, and slow but healthy messages spend their attempts. Too long, and a
   * stuck handler keeps its key, its thread and its locks for that long.
   */
  public ConsumerBuilder<T> handlerTimeout(Duration handlerTimeout) {
    return set(PlainSettings.HANDLER_TIMEOUT, handlerTimeout);
  }

  /**
   * How long stopping waits for running handlers. Default 20 s. Too short, and their work is rolled
   * back and done again. Too long, and the platform kills the process first, so that its messages
   * wait for the broker or the lease to time out.
   */
  public ConsumerBuilder<T> drainTimeout(Duration drainTimeout) {
    return set(PlainSettings.DRAIN_TIMEOUT, drainTimeout);
  }

  /**
   * How long a message waits for an outage to end before it becomes a dead letter that is safe to
   * redrive. Default 24 h. Too short, and a long outage leaves dead letters for someone to redrive.
   * Too long, and a dependency that is gone for good holds these keys back for that long.
   */
  public ConsumerBuilder<T> giveUpAfter(Duration giveUpAfter) {
    return set(PlainSettings.GIVE_UP_AFTER, giveUpAfter);
  }

  /**
   * How long the parked messages that a dead instance was running wait for another instance.
   * Default 30 s, at least 1 s. Too short, and a long garbage collection costs a live instance its
   * lease, so that work is done again. Too long, and those keys stand still after a crash.
   */
  public ConsumerBuilder<T> lease(Duration lease) {
    return set(PlainSettings.LEASE, lease);
  }

  /**
   * An instance stops reading while it holds this many unfinished messages in memory. Default
   * 10,000. Too low, and a few slow keys fill it while handlers stand idle. Too high, and it takes
   * more heap, and more is read again after a crash.
   */
  public ConsumerBuilder<T> maxInFlight(int maxInFlight) {
    return set(PlainSettings.MAX_IN_FLIGHT, maxInFlight);
  }

  /**
   * An instance stops reading while its unfinished messages and their queued writes take this many
   * bytes. One attempt may queue half as many, and at least 32 MiB; with more, its message becomes
   * a dead letter. Default 64 MiB. Too low, and large messages leave handlers idle. Too high, and
   * the heap runs out: keep it to a quarter of the heap.
   */
  public ConsumerBuilder<T> maxInFlightBytes(long maxInFlightBytes) {
    return set(PlainSettings.MAX_IN_FLIGHT_BYTES, maxInFlightBytes);
  }

  /**
   * The largest payload to decode; a larger one becomes a dead letter, and is kept whole. Default
   * 16 MiB. Too low, and sound messages become dead letters. Too high, and decoding one message can
   * exhaust the heap.
   */
  public ConsumerBuilder<T> maxMessageBytes(int maxMessageBytes) {
    return set(PlainSettings.MAX_MESSAGE_BYTES, maxMessageBytes);
  }

  /**
   * All instances stop reading while the consumer has this many parked messages. Default 1,000,000.
   * Too low, and one failing key can stop the healthy ones. Too high, and a long outage copies the
   * broker's backlog into the database.
   */
  public ConsumerBuilder<T> maxParked(long maxParked) {
    return set(PlainSettings.MAX_PARKED, maxParked);
  }

  /**
   * All instances stop reading while the consumer has this many dead letters. Default 1,000,000.
   * Too low, and a burst of bad messages stops the good ones until someone clears it. Too high, and
   * a broken deploy can fill the database's disk.
   */
  public ConsumerBuilder<T> maxDeadLetters(long maxDeadLetters) {
    return set(PlainSettings.MAX_DEAD_LETTERS, maxDeadLetters);
  }

  /**
   * Pauses the reading of new messages once this share of the recent ones, such as 0.5, has become
   * dead letters. Another {@link #version}, or an operator's {@code resume}, ends the pause.
   * Default: off. Too low, and a burst of bad messages stops the good ones until someone looks. Too
   * high, and a deploy that breaks only some messages makes dead letters of them all.
   */
  public ConsumerBuilder<T> maxDeadLetterShare(double maxDeadLetterShare) {
    return set(PlainSettings.MAX_DEAD_LETTER_SHARE, maxDeadLetterShare);
  }

  /**
   * Names the deployed code, such as {@code 4.2.1} or a commit. It is recorded with each instance
   * and each failed attempt. Change it with every deploy.
   */
  public ConsumerBuilder<T> version(String version) {
    return set(PlainSettings.VERSION, version);
  }

  /**
   * Lets operators rehearse dead letters: the handler runs on live data, and its transaction is
   * rolled back. Set it only if the handler has no other effects than through its transaction and
   * its context. A direct call, a transaction of its own and a sequence all escape the rollback.
   */
  public ConsumerBuilder<T> rehearsable() {
    return set(PlainSettings.REHEARSABLE, true);
  }

  /**
   * Redrives safe dead letters with no command. Those that failed in an outage are tried again once
   * it seems over. With {@link #rehearsable()} and a {@link #version}, each new version rehearses
   * those that need a fix, and redrives what passes. Later messages of their keys wait meanwhile.
   */
  public ConsumerBuilder<T> autoRedrive() {
    return set(PlainSettings.AUTO_REDRIVE, true);
  }

  /**
   * Lets operators have finished Kafka records applied once more. Set it only if the handler then
   * replaces what it wrote, and does not add to it; see {@link HandlerContext#reprocessing()}.
   */
  public ConsumerBuilder<T> reprocessable() {
    return set(PlainSettings.REPROCESSABLE, true);
  }

  /**
   * Says how to ask the receiver whether the at-most-once step of this name happened. It is asked
   * when the step falls in doubt, and from time to time while its message is a dead letter. A
   * result is recorded as the step's own. It has 5 seconds, or half the handlerTimeout if that is
   * less.
   */
  public ConsumerBuilder<T> lookUpStep(String step, StepLookup<T> lookup) {
    check(
        stepLookups.putIfAbsent(requireNonNull(step, "step"), requireNonNull(lookup, "lookup"))
            == null,
        "lookUpStep was called twice for step '%s'; keep one".formatted(step));
    return this;
  }

  /**
   * How many recent messages the consumer's breaker judges. It opens, and so pauses the consumer,
   * when nine in ten of them failed as transient. Default 50; zero turns it off. Too low, and a
   * short run of bad messages pauses the good ones. Too high, and more messages spend attempts
   * before an outage is noticed.
   */
  public ConsumerBuilder<T> breakerWindow(int breakerWindow) {
    return set(PlainSettings.BREAKER_WINDOW, breakerWindow);
  }

  /** Whether unexpected failures count toward the consumer's breaker too. Default false. */
  public ConsumerBuilder<T> breakerCountsUnexpected(boolean breakerCountsUnexpected) {
    return set(PlainSettings.BREAKER_COUNTS_UNEXPECTED, breakerCountsUnexpected);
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
   * Sets one of the {@link PlainSettings} by its definition, as the service and the Spring Boot
   * starter do. Applications call the setting's own method.
   */
  public <V> ConsumerBuilder<T> set(Setting<V> setting, V value) {
    check(
        setting.equals(PlainSettings.SECTION.byKey().get(setting.key())),
        setting.key() + " is not one of a consumer's plain settings");
    plain = plain.with(setting, setting.checked(value));
    return this;
  }

  /**
   * Builds the consumer without starting it.
   *
   * @throws IllegalArgumentException if a setting is missing or contradicts another
   */
  public BackstopConsumer build() {
    Source from = required("source", source);
    SettingValues values = DerivedSettings.withDefaults(plain, from, orderingKey != null);
    Settings.Code<T> code = code(values);
    Contradictions.refuse(values, from, code);
    return new BackstopConsumer(
        new Settings<>(
            DerivedSettings.registration(name, values, from, code),
            from,
            required("store", store),
            transactionOpener,
            code,
            DerivedSettings.failures(values, retry, rules, redact),
            DerivedSettings.capacity(values),
            new Settings.Publishing(
                destinations.stream().map(from::standIn).toList(),
                copyDeadLettersTo == null ? null : from.standIn(copyDeadLettersTo)),
            values,
            meterRegistry,
            observationRegistry));
  }

  private Settings.Code<T> code(SettingValues values) {
    check(
        handler == null || batching == null,
        "handler and batchHandler are both set, but a consumer has one; drop the other");
    return new Settings.Code<>(
        decoder,
        batching != null ? batching : new Settings.OneByOne<>(required("handler", handler)),
        idempotencyKey,
        conflictDigest,
        orderingKey,
        replayRule,
        readableView == null && values.get(PlainSettings.READABLE_VIEWS)
            ? ReadableViews::ownText
            : readableView,
        Map.copyOf(stepLookups));
  }

  private <V> V required(String setting, @Nullable V value) {
    if (value == null) {
      throw new IllegalArgumentException(
          "consumer %s has no %s; call %s(...) before build()".formatted(name, setting, setting));
    }
    return value;
  }
}
