package dev.backstop.spi;

import dev.backstop.BackstopException;

/** Where messages are published: a {@code KafkaDestination} or an {@code SqsDestination}. */
public interface Destination {
  /** Names it in the outbox and in metrics: {@code kafka:TOPIC} or {@code sqs:QUEUE}. */
  String name();

  /**
   * Checks the broker and connects.
   *
   * @throws BackstopException naming the address, topic, queue or credentials that are wrong
   */
  Sender open();
}
