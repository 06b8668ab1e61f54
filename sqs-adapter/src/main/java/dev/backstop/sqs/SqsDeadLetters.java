package dev.backstop.sqs;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import dev.backstop.spi.DeadLetterSource;
import dev.backstop.spi.RawMessage;
import dev.backstop.sqs.DrainProgress.Next;
import dev.backstop.sqs.SqsQueue.Visibility;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * An SQS dead-letter queue to import from. A message is deleted from it once it is stored.
 * Immutable.
 */
public final class SqsDeadLetters implements DeadLetterSource {
  private static final Duration WAIT = Duration.ofSeconds(1);
  private static final int DELETE_TRIES = 3;

  private final SqsQueue queue;

  private SqsDeadLetters(Builder builder) {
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
  public void drain(String consumer, Consumer<List<Entry>> store) {
    DrainProgress progress =
        new DrainProgress(count(queue.checkWithin(SqsQueue.DEFAULT_START_TIMEOUT)));
    long began = System.nanoTime();
    try {
      Next next = Next.RECEIVE;
      while (next == Next.RECEIVE) {
        List<Message> batch =
            queue.receive(WAIT, DrainProgress.VISIBILITY, UUID.randomUUID().toString());
        if (batch.isEmpty()) {
          long count = count(queue.attributes());
          next = progress.afterEmptyReply(count, since(began));
          if (next == Next.GIVE_UP) {
            throw leftBehind(count);
          }
        } else {
          storeOrRelease(batch, store);
          delete(batch.stream().map(Message::receiptHandle).toList());
          next = progress.afterMessages(batch.size(), since(began));
        }
      }
    } catch (SdkException e) {
      throw queue.explain(e);
    }
  }

  private BackstopException leftBehind(long count) {
    return new BackstopException(
        ("SQS counts about %d more messages in %s, but does not hand them over: another reader"
                + " holds them, or they are delayed. All others are imported. Import again later.")
            .formatted(count, queue.name()));
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }

  private void storeOrRelease(List<Message> batch, Consumer<List<Entry>> store) {
    try {
      store.accept(batch.stream().map(this::toEntry).toList());
    } catch (RuntimeException e) {
      try {
        queue.changeVisibility(
            batch.stream().map(message -> new Visibility(message.receiptHandle(), 0)).toList(),
            SqsQueue.CALL_TIMEOUT);
      } catch (SdkException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private void delete(List<String> handles) {
    List<String> left = handles;
    for (int tries = 1; ; tries++) {
      var failed = queue.delete(left);
      if (failed.isEmpty()) {
        return;
      }
      if (tries == DELETE_TRIES) {
        throw new BackstopException(
            "SQS would not delete %d imported messages from %s (%s). Import again: none is stored twice."
                .formatted(failed.size(), queue.name(), failed.values().iterator().next().code()));
      }
      left = failed.keySet().stream().map(left::get).toList();
    }
  }

  private Entry toEntry(Message message) {
    String sourceArn = message.attributesAsStrings().get("DeadLetterQueueSourceArn");
    String source =
        sourceArn == null ? queue.name() : sourceArn.substring(sourceArn.lastIndexOf(':') + 1);
    RawMessage read = SqsMessages.toMessage(message, source, queue.fifo());
    // A position in the dead-letter queue cannot be compared with those of the source.
    RawMessage raw =
        new RawMessage(
            read.origin(), read.key(), read.payload(), read.headers(), read.timestamp(), null);
    return sourceArn == null
        ? new Entry(raw, null, "Found in " + source + ", with no record of why", null, 0)
        : new Entry(
            raw,
            null,
            "The RedrivePolicy of " + source + " moved it after too many receives",
            null,
            SqsMessages.receiveCount(message) - 1);
  }

  private static long count(Map<QueueAttributeName, String> attributes) {
    return SqsQueue.sum(
        attributes,
        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES,
        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE,
        QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_DELAYED);
  }

  @Override
  public String toString() {
    return name();
  }

  /** The settings of an {@link SqsDeadLetters}. */
  public static final class Builder {
    private @Nullable SqsClient client;
    private @Nullable String queueUrl;

    private Builder() {}

    /** The client to call SQS with. It stays yours to close. */
    public Builder client(SqsClient client) {
      this.client = requireNonNull(client, "client");
      return this;
    }

    /** The dead-letter queue's URL. */
    public Builder queueUrl(String queueUrl) {
      this.queueUrl = requireNonNull(queueUrl, "queueUrl");
      return this;
    }

    /**
     * Checks the settings without calling SQS.
     *
     * @throws IllegalArgumentException naming the setting that is missing or wrong
     */
    public SqsDeadLetters build() {
      return new SqsDeadLetters(this);
    }
  }
}
