package dev.backstop.sqs;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.Destination;
import dev.backstop.spi.Internal;
import dev.backstop.spi.Sender;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * A standard or FIFO queue to publish to. Headers become message attributes. On a FIFO queue the
 * key is the message group, and the message's id is its deduplication id. Immutable.
 */
public final class SqsDestination implements Destination {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");

  private final SqsQueue queue;
  private final String name;
  private final Duration startTimeout;

  private SqsDestination(Builder builder) {
    queue = new SqsQueue(builder.client, builder.queueUrl);
    name = "sqs:" + Objects.requireNonNullElse(builder.name, queue.name());
    startTimeout = builder.startTimeout;
  }

  /** A builder that needs {@code client} and {@code queueUrl}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public String name() {
    return name;
  }

  /** The queue's URL. */
  @Override
  @Internal
  public String address() {
    return queue.url();
  }

  @Override
  public Sender open() {
    return new SqsSender(queue, queue.checkWithin(startTimeout));
  }

  @Override
  public String toString() {
    return name();
  }

  /** The settings of an {@link SqsDestination}. */
  public static final class Builder {
    private @Nullable SqsClient client;
    private @Nullable String queueUrl;
    private @Nullable String name;
    private Duration startTimeout = SqsQueue.DEFAULT_START_TIMEOUT;

    private Builder() {}

    /** A client for the queue's region. It stays yours: close it after the consumer. */
    public Builder client(SqsClient client) {
      this.client = requireNonNull(client, "client");
      return this;
    }

    /** The queue's URL. */
    public Builder queueUrl(String queueUrl) {
      this.queueUrl = requireNonNull(queueUrl, "queueUrl");
      return this;
    }

    /**
     * Names the destination {@code sqs:NAME} in the outbox and in metrics; by default NAME is the
     * queue's. Set it to tell apart queues of one name in two regions or accounts. Messages wait in
     * the outbox under this name, so let the outbox empty before you change it.
     *
     * @throws IllegalArgumentException unless it is 1 to 249 letters, digits, dots, dashes or
     *     underscores
     */
    public Builder name(String name) {
      if (!NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(
            "name must be 1 to 249 letters, digits, dots, dashes or underscores");
      }
      this.name = name;
      return this;
    }

    /**
     * How long the start waits for SQS's first answer; 30 seconds by default. Too short a time
     * fails the start when credentials are slow to fetch or SQS is throttling. Too long a time
     * delays the report of an endpoint that never answers.
     *
     * @throws IllegalArgumentException unless it is from 1 second to 1 hour
     */
    public Builder startTimeout(Duration startTimeout) {
      this.startTimeout = SqsQueue.checkedStartTimeout(startTimeout);
      return this;
    }

    /**
     * Checks the settings without calling SQS.
     *
     * @throws IllegalArgumentException naming the setting that is missing or wrong
     */
    public SqsDestination build() {
      return new SqsDestination(this);
    }
  }
}
