package dev.backstop.spi;

import dev.backstop.BackstopException;

/** The settings for reading from a broker: a {@code KafkaSource} or an {@code SqsSource}. */
public interface Source {
  /** Whether the broker keeps the messages of one key in order. Makes no call. */
  boolean ordered();

  /**
   * Checks the broker, then starts to feed the intake from threads of its own.
   *
   * @throws BackstopException naming the address, topic, queue or credentials that are wrong
   */
  Receiver open(Intake intake);
}
