package dev.backstop.settings;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one consumer that is not code. Exactly one of {@code kafka} and {@code sqs} is
 * required.
 *
 * @param handler The handler's class name in the consumer service; its bean name in Spring.
 * @param kafka The Kafka topics to read.
 * @param sqs The SQS queue to read.
 * @param retry When and how often to try again.
 * @param ordering Which messages wait for one another. Default key on Kafka and FIFO queues, none
 *     on standard queues.
 * @param whenOvertaken What becomes of a dead letter that a later message has passed. Default
 *     unsafe.
 * @param concurrency How many handlers run at once. Default 64.
 * @param handlerTimeout How long one attempt may take. Default 30s.
 * @param drainTimeout How long stopping waits for running handlers. Default 20s.
 * @param giveUpAfter How long a message waits out an outage before it is a safe dead letter.
 *     Default 24h.
 * @param retention How long duplicates are recognised. Default 14d.
 * @param replayWindow The age at which a dead letter is stale. Default: the retention.
 * @param lease How long a dead instance keeps its parked keys from the others. Default 30s.
 * @param maxRedrives How often one dead letter may be redriven. Default 5.
 * @param maxInFlight How many unfinished messages in memory pause intake. Default 10000.
 * @param maxInFlightBytes How many bytes of unfinished messages in memory pause intake. Default
 *     67108864.
 * @param maxMessageBytes The largest payload to decode. Default 16777216.
 * @param maxParked How many parked messages pause intake. Default 1000000.
 * @param maxDeadLetters How many dead letters pause intake. Default 1000000.
 * @param breakerWindow How many recent messages the consumer's breaker judges; 0 turns it off.
 *     Default 50.
 * @param breakerCountsUnexpected Whether unexpected failures count toward the consumer's breaker.
 *     Default false.
 * @param publishesTo Where the handler may publish, by the names that it asks for.
 * @param copyDeadLettersTo Where to send a copy of each dead letter.
 * @param joinTransaction Spring only: whether Spring's data access joins the message's transaction.
 *     Default true.
 */
public record ConsumerSettings(
    @Nullable String handler,
    @Nullable KafkaSettings kafka,
    @Nullable SqsSettings sqs,
    @Nullable RetrySettings retry,
    @Nullable Ordering ordering,
    @Nullable WhenOvertaken whenOvertaken,
    @Nullable Integer concurrency,
    @Nullable Duration handlerTimeout,
    @Nullable Duration drainTimeout,
    @Nullable Duration giveUpAfter,
    @Nullable Duration retention,
    @Nullable Duration replayWindow,
    @Nullable Duration lease,
    @Nullable Integer maxRedrives,
    @Nullable Integer maxInFlight,
    @Nullable Long maxInFlightBytes,
    @Nullable Integer maxMessageBytes,
    @Nullable Long maxParked,
    @Nullable Long maxDeadLetters,
    @Nullable Integer breakerWindow,
    @Nullable Boolean breakerCountsUnexpected,
    @Nullable Map<String, DestinationSettings> publishesTo,
    @Nullable DestinationSettings copyDeadLettersTo,
    @Nullable Boolean joinTransaction) {

  /** Applies the settings that need no broker. */
  void tune(ConsumerBuilder<?> consumer, Problems problems) {
    problems.set("retry", retry, value -> consumer.retry(value.toPolicy()));
    problems.set("ordering", ordering, consumer::ordering);
    problems.set("when-overtaken", whenOvertaken, consumer::whenOvertaken);
    problems.set("concurrency", concurrency, consumer::concurrency);
    problems.set("handler-timeout", handlerTimeout, consumer::handlerTimeout);
    problems.set("drain-timeout", drainTimeout, consumer::drainTimeout);
    problems.set("give-up-after", giveUpAfter, consumer::giveUpAfter);
    problems.set("retention", retention, consumer::retention);
    problems.set("replay-window", replayWindow, consumer::replayWindow);
    problems.set("lease", lease, consumer::lease);
    problems.set("max-redrives", maxRedrives, consumer::maxRedrives);
    problems.set("max-in-flight", maxInFlight, consumer::maxInFlight);
    problems.set("max-in-flight-bytes", maxInFlightBytes, consumer::maxInFlightBytes);
    problems.set("max-message-bytes", maxMessageBytes, consumer::maxMessageBytes);
    problems.set("max-parked", maxParked, consumer::maxParked);
    problems.set("max-dead-letters", maxDeadLetters, consumer::maxDeadLetters);
    problems.set("breaker-window", breakerWindow, consumer::breakerWindow);
    problems.set(
        "breaker-counts-unexpected", breakerCountsUnexpected, consumer::breakerCountsUnexpected);
  }
}
