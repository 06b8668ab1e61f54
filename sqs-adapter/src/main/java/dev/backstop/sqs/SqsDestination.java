package dev.backstop.sqs;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * A standard or FIFO queue to publish to. Headers become message attributes. On a FIFO queue the
 * key is the message group, and the message's id is its deduplication id. Immutable.
 */
public final class SqsDestination implements Destination {
  private final SqsQueue queue;

  private SqsDestination(Builder builder) {
    queue = new SqsQueue(builder.client, builder.queueUrl);
  }

  /** A builder that needs {@code client} and {@code queueUrl}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public String name() {
    return "sqs:" + queue.name();
  }

  @Override
  public Sender open() {
    return new SqsSender(queue, queue.check());
  }

  @Override
  public String toString() {
    return name();
  }

  /** The settings of an {@link SqsDestination}. */
  public static final class Builder {
    private @Nullable SqsClient client;
    private @Nullable String queueUrl;

    private Builder() {}

    /** The client to call SQS with. It stays yours: close it after the consumer. */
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
     * Checks the settings without calling SQS.
     *
     * @throws IllegalArgumentException naming the setting that is missing or wrong
     */
    public SqsDestination build() {
      return new SqsDestination(this);
    }
  }
}
