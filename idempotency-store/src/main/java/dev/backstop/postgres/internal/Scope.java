package dev.backstop.postgres.internal;

import dev.backstop.Ordering;
import dev.backstop.spi.Registration;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** The consumer and the instance on whose behalf statements run. */
record Scope(Database database, int consumerId, Registration registration) {
  boolean blocking() {
    return registration.ordering() == Ordering.KEY_BLOCKING;
  }

  /** For a transaction that holds one message's writes. */
  Limits messageLimits() {
    Duration timeout = registration.handlerTimeout();
    return new Limits(
        Collections.min(List.of(Limits.SHORT.lock(), timeout.dividedBy(2))),
        timeout.plusSeconds(5));
  }

  KeyRows lock(Transaction tx, Collection<UUID> keyHashes) throws SQLException {
    return KeyRows.lock(database, tx, consumerId, keyHashes);
  }
}
