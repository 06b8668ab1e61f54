package dev.backstop.settings;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The SQS queue that a consumer reads; {@code queueUrl} is required. Needs {@code sqs-adapter} on
 * the class path.
 */
public record SqsSettings(
    @Nullable String queueUrl,
    @Nullable String region,
    @Nullable String endpoint,
    @Nullable Duration visibilityTimeout,
    @Nullable Duration waitTime,
    @Nullable Boolean unwrapSns) {}
