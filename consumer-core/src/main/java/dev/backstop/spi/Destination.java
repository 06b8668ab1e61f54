package dev.backstop.spi;

import dev.backstop.BackstopException;

/** Where messages are published: a {@code KafkaDestination} or an {@code SqsDestination}. */
public interface Destination {
  /** Names it in the outbox and in metrics: {@code kafka:TOPIC} or {@code sqs:QUEUE}. */
  String name();

  /**
   * Tells apart two destinations of one name, such as a queue in each of two regions. It is
   * compared within one process, and never stored. Holds no secret, and makes no call.
   */
  default String address() {
    return name();
  }

  /**
   * Checks the broker and connects.
   *
   * @throws BackstopException naming the address, topic, queue or credentials that are wrong
   */
  Sender open();
}
