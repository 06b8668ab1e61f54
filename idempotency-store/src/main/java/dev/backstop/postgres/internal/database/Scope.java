package dev.backstop.postgres.internal.database;

import dev.backstop.spi.Registration;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The consumer and the instance on whose behalf statements run. */
public record Scope(
    Database database,
    int consumerId,
    String firstName,
    Registration registration,
    ConsumerClock clock,
    InstanceEncryption encryption) {
  /** What every payload, header, result and reason that the instance stores passes through. */
  public ConsumerCodec codec() {
    return encryption.codec();
  }

  /** For a transaction that holds one message's writes. */
  public Limits messageLimits() {
    Duration timeout = registration.handlerTimeout();
    return new Limits(
        Collections.min(List.of(Limits.SHORT.lock(), timeout.dividedBy(2))),
        timeout.plusSeconds(5));
  }
}
