package dev.backstop.settings;

import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one consumer, for a {@link ConsumerFactory}. Exactly one of {@code kafka} and
 * {@code sqs} is required.
 *
 * <p>This record gains no components. Make any other setting on the builder that the factory
 * returns.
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
    @Nullable Boolean joinTransaction) {}
