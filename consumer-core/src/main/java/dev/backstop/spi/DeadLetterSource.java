package dev.backstop.spi;

import dev.backstop.BackstopException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Another tool's dead-letter queue: a {@code KafkaDeadLetters} or an {@code SqsDeadLetters}. */
public interface DeadLetterSource {
  /** Names it in the audit trail: {@code kafka:TOPIC} or {@code sqs:QUEUE}. */
  String name();

  /**
   * Passes what the queue holds now to {@code store}, in batches of bounded size. A batch is
   * deleted or checkpointed only after {@code store} has returned.
   *
   * @param consumer the consumer that imports them, which scopes any checkpoint
   * @throws BackstopException naming what could not be read and what to do about it
   */
  void drain(String consumer, Consumer<List<Entry>> store);

  /**
   * One dead letter with what its tool recorded.
   *
   * @param message under its first origin where that is known, without the tool's own headers; the
   *     same on every read
   * @param exception the class of the exception that says most
   * @param attempts zero if unknown
   * @param group the consumer group that it failed in; empty if unknown
   * @param asEarlierImported the message as an earlier version read it, if that gave it another
   *     origin; it is a duplicate if it is known under either
   */
  record Entry(
      RawMessage message,
      @Nullable String exception,
      String reason,
      @Nullable String stackTrace,
      int attempts,
      String group,
      @Nullable RawMessage asEarlierImported) {
    /** An entry whose tool names no group. */
    public Entry(
        RawMessage message,
        @Nullable String exception,
        String reason,
        @Nullable String stackTrace,
        int attempts) {
      this(message, exception, reason, stackTrace, attempts, "", null);
    }
  }
}
