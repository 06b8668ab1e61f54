package dev.backstop.spi;

import dev.backstop.triage.Triage;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** Where consumers keep their state: a {@code PostgresStore}. */
public interface Store {
  /** Records the consumer's settings and gives one instance of it access to its state. */
  ConsumerStore register(Registration registration);

  /** Looks at, changes and redrives the dead letters of every consumer in this store. */
  Triage triage();

  /** The pool that it takes connections from. The testkit runs a test's own statements there. */
  default Optional<DataSource> dataSource() {
    return Optional.empty();
  }

  /** How long a message waits after a spent attempt. The testkit skips the wait. */
  default Duration backoff(Duration planned) {
    return planned;
  }
}
