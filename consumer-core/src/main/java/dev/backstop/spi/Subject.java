package dev.backstop.spi;

import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The message that an {@link Outcome} is about. */
public sealed interface Subject {
  /** Identifies its key row. */
  UUID keyHash();

  /** Identifies the message. */
  UUID originHash();

  /** A message that only the broker holds. */
  record Live(RawMessage message, UUID originHash, UUID keyHash) implements Subject {}

  /**
   * A parked message, read under a lease.
   *
   * @param message with its edited payload, if it has one
   * @param inboxHash null if it was parked undecoded
   * @param waited how long it has been waiting without spending an attempt
   * @param strikes 1 if it was near a death, and 1 more for each death while it ran alone
   * @param stepsHash under which the journal has its steps; null if it has none
   * @param redrive null unless it is a dead letter being redriven
   */
  record Parked(
      Lease lease,
      long id,
      RawMessage message,
      UUID originHash,
      @Nullable UUID inboxHash,
      int attempts,
      Duration waited,
      int strikes,
      @Nullable UUID stepsHash,
      @Nullable Redrive redrive)
      implements Subject {
    @Override
    public UUID keyHash() {
      return lease.keyHash();
    }
  }

  /**
   * What is known of a dead letter that is being redriven. Its inbox row is its own, and says dead.
   *
   * @param safe its verdict, read under the lease
   * @param attemptsBefore its attempts when it was dead-lettered
   * @param acceptedRisks the labels of the risks that a person accepted
   */
  record Redrive(
      long id, boolean safe, int attemptsBefore, boolean edited, Set<String> acceptedRisks) {}
}
