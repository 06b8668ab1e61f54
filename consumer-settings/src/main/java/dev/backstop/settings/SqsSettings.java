package dev.backstop.settings;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The SQS queue that a consumer reads. Needs {@code sqs-adapter} on the class path. Credentials
 * come from the AWS SDK's default chain.
 *
 * @param queueUrl The queue's URL. Required.
 * @param region The AWS region. Default: the one in the URL, or else AWS_REGION.
 * @param endpoint Where to call SQS. Default: AWS, or the URL's own host if that is not AWS.
 * @param visibilityTimeout How long the messages of a crashed instance stay invisible. Default 30s.
 * @param waitTime How long a receive waits on an empty queue. Default 1s.
 * @param unwrapSns Whether messages arrive in an SNS envelope. Default false.
 */
public record SqsSettings(
    @Nullable String queueUrl,
    @Nullable String region,
    @Nullable String endpoint,
    @Nullable Duration visibilityTimeout,
    @Nullable Duration waitTime,
    @Nullable Boolean unwrapSns) {}
