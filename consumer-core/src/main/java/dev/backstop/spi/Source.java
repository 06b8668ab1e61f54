package dev.backstop.spi;

import dev.backstop.BackstopException;
import java.util.Set;

/** The settings for reading from a broker: a {@code KafkaSource} or an {@code SqsSource}. */
public interface Source {
  /** Whether the broker keeps the messages of one key in order. Makes no call. */
  boolean ordered();

  /**
   * The topics or the queue that it reads, as its messages' origins name them. An instance runs
   * only the stored messages that came from these; none means any. Makes no call. A source whose
   * names are not known beforehand gives {@link MatchedNames}.
   */
  default Set<String> names() {
    return Set.of();
  }

  /**
   * What the consumer sends to in place of a destination. The testkit has no broker for either.
   *
   * @throws IllegalArgumentException if this source would by accident read what is sent there
   */
  default Destination standIn(Destination destination) {
    return destination;
  }

  /** Whether its broker keeps what it has delivered, so that {@link #reread} works. */
  default boolean rereads() {
    return false;
  }

  /** A reader of what this consumer has been given before. Connects on first use. */
  default Rereader reread(String consumer) {
    throw new UnsupportedOperationException("this source keeps no delivered messages");
  }

  /**
   * Checks the broker, then starts to feed the intake from threads of its own.
   *
   * @throws BackstopException naming the address, topic, queue or credentials that are wrong
   */
  Receiver open(Intake intake);
}
