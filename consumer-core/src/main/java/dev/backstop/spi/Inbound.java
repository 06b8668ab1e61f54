package dev.backstop.spi;

import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A message that is about to have its turn, by where it comes from. */
public sealed interface Inbound {
  /** The message, with its edited payload if it has one. */
  RawMessage message();

  /** Identifies the message. */
  UUID originHash();

  /** Identifies its key row. */
  UUID keyHash();

  /** What its earlier turns left behind. */
  History history();

  /** The digest of its exact payload. */
  default long payloadDigest() {
    return Hashes.payloadDigest(message());
  }

  /** A message that only the broker holds. */
  record Live(RawMessage message, UUID originHash, UUID keyHash, long payloadDigest)
      implements Inbound {
    @Override
    public History history() {
      return History.NONE;
    }
  }

  /** A message that the store holds, read under a lease on its key. */
  sealed interface Parked extends Inbound {
    /** The lease. */
    Lease lease();

    /** Its row, which is also its place within its key. */
    long id();

    @Override
    default UUID keyHash() {
      return lease().keyHash();
    }
  }

  /** A message that failed earlier, or that was held behind one that did. */
  record Retried(Lease lease, long id, RawMessage message, UUID originHash, History history)
      implements Parked {}

  /**
   * A dead letter that a redrive has parked again.
   *
   * @param ownRow the inbox row that it claimed as a dead letter, and that still says dead
   * @param rivalRow the inbox row that made it a conflict; null if it is none, or was imported
   * @param safe its verdict, read under the lease
   * @param attemptsBefore its attempts when it became a dead letter
   */
  record Redriven(
      Lease lease,
      long id,
      RawMessage message,
      UUID originHash,
      History history,
      long redriveId,
      UUID ownRow,
      @Nullable UUID rivalRow,
      boolean safe,
      int attemptsBefore,
      boolean edited,
      Set<Risk> acceptedRisks)
      implements Parked {}

  /**
   * A record that a reprocess has parked, to be applied once more if it is done.
   *
   * @param originHash of this row, which differs in each reprocess
   * @param firstOriginHash under which the record was first handled
   * @param sinceMillis the start of the reprocess's range
   * @param publishes whether what its handler publishes is sent
   * @param allowed whether this instance is reprocessable
   */
  record Reprocessed(
      Lease lease,
      long id,
      RawMessage message,
      UUID originHash,
      History history,
      long reprocessId,
      UUID firstOriginHash,
      long sinceMillis,
      boolean edited,
      boolean publishes,
      boolean allowed)
      implements Parked {

    /** The record as the broker delivered it, but for an edit. */
    public Live asFirstDelivered() {
      return new Live(message, firstOriginHash, keyHash(), payloadDigest());
    }
  }

  /**
   * What a message's earlier turns left behind.
   *
   * @param waited how long it has been failing without spending an attempt
   * @param watched whether an instance may have died while it held the message
   * @param strikes how often a JVM died after it had started as a watched message
   * @param inboxHash the identity that it was stored with; null if it had none yet
   * @param effectsHash what the keys of its calls derive from; null if its handler never ran
   * @param hasSteps whether the journal has at-most-once steps for it
   * @param outlivedInbox whether it has waited undecoded while rows that it may be a copy of were
   *     pruned
   */
  record History(
      int attempts,
      Duration waited,
      boolean watched,
      int strikes,
      @Nullable UUID inboxHash,
      @Nullable UUID effectsHash,
      boolean hasSteps,
      boolean outlivedInbox) {
    /** The history of a message that comes from the broker. */
    public static final History NONE = new History(0, Duration.ZERO, false, 0, null, null, false);

    /** The history of a message whose copies the inbox would still know. */
    public History(
        int attempts,
        Duration waited,
        boolean watched,
        int strikes,
        @Nullable UUID inboxHash,
        @Nullable UUID effectsHash,
        boolean hasSteps) {
      this(attempts, waited, watched, strikes, inboxHash, effectsHash, hasSteps, false);
    }
  }
}
