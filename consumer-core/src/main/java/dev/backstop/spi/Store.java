package dev.backstop.spi;

import dev.backstop.triage.Triage;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** Where consumers keep their state: a {@code PostgresStore}. */
public interface Store {
  /**
   * Gives one instance of a consumer access to its state. Changes nothing for a known consumer, so
   * that a start which fails later leaves no trace.
   *
   * @throws BackstopException if the instance could not keep the order of what is stored
   */
  ConsumerStore register(Registration registration);

  /**
   * Gives one instance of an outbox that belongs to no consumer access to its messages.
   *
   * @throws BackstopException if a consumer has its name
   */
  @Internal
  default OutsideOutboxStore registerOutbox(OutsideOutboxStore.Member member) {
    throw new UnsupportedOperationException("this store serves only consumers");
  }

  /** What such an outbox sends to in place of a destination. The testkit has no broker. */
  @Internal
  default Destination standIn(Destination destination) {
    return destination;
  }

  /** Looks at, changes and redrives the dead letters of every consumer in this store. */
  Triage triage();

  /** The pool that it takes connections from. The testkit runs a test's own statements there. */
  @Internal
  default Optional<DataSource> dataSource() {
    return Optional.empty();
  }

  /** How long a message waits after a spent attempt. The testkit skips the wait. */
  default Duration backoff(Duration planned) {
    return planned;
  }
}
