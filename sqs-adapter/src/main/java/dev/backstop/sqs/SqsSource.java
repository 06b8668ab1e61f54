package dev.backstop.sqs;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.Intake;
import dev.backstop.spi.Internal;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Source;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * Reads a standard or FIFO queue. A message stays invisible from its receipt until it is durably
 * done, parked or dead, and only then is it deleted. Immutable.
 */
public final class SqsSource implements Source {
  private final SqsQueue queue;
  private final Duration startTimeout;
  private final Duration visibilityTimeout;
  private final Duration waitTime;

  private SqsSource(Builder builder) {
    queue = new SqsQueue(builder.client, builder.queueUrl);
    startTimeout = builder.startTimeout;
    visibilityTimeout = builder.visibilityTimeout;
    waitTime = builder.waitTime;
  }

  /** A builder that needs {@code client} and {@code queueUrl}. */
  public static Builder builder() {
    return new Builder();
  }

  /** True for a FIFO queue, whose name ends in {@code .fifo}. */
  @Override
  public boolean ordered() {
    return queue.fifo();
  }

  /** The queue's name, which is the last part of its URL. */
  @Override
  @Internal
  public Set<String> names() {
    return Set.of(queue.name());
  }

  @Override
  public Receiver open(Intake intake) {
    return SqsReceiver.open(
        queue, queue.checkWithin(startTimeout), intake, waitTime, visibilityTimeout);
  }

  @Override
  public String toString() {
    return "sqs:" + queue.name();
  }

  /** The settings of an {@link SqsSource}. */
  public static final class Builder {
    private @Nullable SqsClient client;
    private @Nullable String queueUrl;
    private Duration startTimeout = SqsQueue.DEFAULT_START_TIMEOUT;
    private Duration visibilityTimeout = Duration.ofSeconds(30);
    private Duration waitTime = Duration.ofSeconds(1);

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
     * How long the messages of a crashed instance stay invisible; 30 seconds by default, whatever
     * the queue's own setting. It does not limit handlers, since it is extended while they run.
     *
     * @throws IllegalArgumentException unless it is whole seconds, from 1 second to 1 hour
     */
    public Builder visibilityTimeout(Duration visibilityTimeout) {
      this.visibilityTimeout = seconds("visibilityTimeout", visibilityTimeout, 3_600);
      return this;
    }

    /**
     * How long a receive waits on an empty queue; 1 second by default. A longer wait makes an idle
     * queue cheaper and closing slower, because closing lets a running receive end.
     *
     * @throws IllegalArgumentException unless it is whole seconds, from 1 to 20
     */
    public Builder waitTime(Duration waitTime) {
      this.waitTime = seconds("waitTime", waitTime, 20);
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
    public SqsSource build() {
      return new SqsSource(this);
    }

    private static Duration seconds(String setting, Duration value, int most) {
      if (value.toSeconds() < 1 || value.toSeconds() > most || value.toNanosPart() != 0) {
        throw new IllegalArgumentException(
            "%s must be whole seconds from 1 to %d, but is %s".formatted(setting, most, value));
      }
      return value;
    }
  }
}
