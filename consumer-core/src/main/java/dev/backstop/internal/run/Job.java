package dev.backstop.internal.run;

import dev.backstop.internal.policy.NextStep;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Result;
import dev.backstop.spi.Settled;
import dev.backstop.spi.Subject;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One message's turn, live or parked. It passes from thread to thread, and has one at a time. */
public abstract class Job {
  /** How a turn ended. */
  public enum Ending {
    /** It is done, or a duplicate of one that is. */
    SETTLED,
    /** It is a dead letter, or a duplicate of one. */
    DEAD,
    /** It is parked. */
    PARKED,
    /** It has no outcome: the consumer is stopping, or it belongs to someone else now. */
    ABANDONED
  }

  final RawMessage raw;
  @Nullable Decoded<?> decoded;
  @Nullable Throwable decodeFailure;
  @Nullable Claim claim;
  @Nullable Result earlier;
  boolean published;

  /** A turn for this message. */
  protected Job(RawMessage raw) {
    this.raw = raw;
  }

  /** Identifies the message. */
  public abstract UUID originHash();

  /** The message, for an outcome that stores or changes it. */
  public abstract Subject subject();

  /** The stored message; null if it is live. */
  public abstract Subject.@Nullable Parked parked();

  /** Whether a success must check the lease and delete the stored message as it commits. */
  protected abstract boolean fenced();

  /** Whether it should no longer be started. */
  protected abstract boolean abandoned();

  /** Called once, when the turn is over. */
  protected abstract void ended(Ending ending);

  /** Whether the decoder has had its say. */
  public final boolean prepared() {
    return decoded != null || decodeFailure != null;
  }

  /** Its identity in the inbox; null until it is decoded. */
  public final @Nullable Claim claim() {
    return claim;
  }

  /** Whether the inbox showed that a twin has its final outcome. */
  public final boolean duplicate() {
    return earlier == Result.DUPLICATE || earlier == Result.DUPLICATE_OF_DEAD;
  }

  /** Whether that twin is done or discarded, so that this one leaves no trace on its key. */
  protected final boolean duplicateOfDone() {
    return earlier == Result.DUPLICATE;
  }

  /** Takes note of what the inbox holds for it. */
  public final void admit(ConsumerStore.Admission admission) {
    Claim own = claim;
    if (own == null) {
      return;
    }
    Settled settled = admission.settled().get(own.hash());
    earlier = settled == null ? null : settled.against(own);
    Subject.Parked parked = parked();
    Subject.Redrive redrive = redrive();
    if (parked == null || redrive == null) {
      return;
    }
    if (own.hash().equals(parked.inboxHash())) {
      earlier = null; // the row is its own
    } else if (redrive.acceptedRisks().contains("conflict") && earlier == Result.CONFLICT) {
      // A person says that it is a different message, so it runs under its origin.
      claim = Claim.byOrigin(originHash());
      earlier = null;
    }
  }

  final Subject.@Nullable Redrive redrive() {
    Subject.Parked parked = parked();
    return parked == null ? null : parked.redrive();
  }

  final @Nullable UUID stepsHash() {
    Subject.Parked parked = parked();
    return parked == null ? null : parked.stepsHash();
  }

  final boolean struck() {
    Subject.Parked parked = parked();
    return parked != null && parked.strikes() > 0;
  }

  /** The inbox hash of the idempotency key that it had when it was parked. */
  final @Nullable UUID storedKey() {
    Subject.Parked parked = parked();
    if (parked == null) {
      return null;
    }
    // One that was parked undecoded may have taken steps before.
    boolean byOrigin = parked.inboxHash() == null || parked.originHash().equals(parked.inboxHash());
    UUID hash = byOrigin ? parked.stepsHash() : parked.inboxHash();
    return parked.originHash().equals(hash) ? null : hash;
  }

  /** The claim for a dead letter, which cannot wait for the message to be decoded. */
  final Claim bestClaim() {
    UUID storedKey = storedKey();
    byte[] payload = raw.payload();
    if (claim != null) {
      return claim;
    }
    return storedKey != null && payload != null
        ? new Claim(storedKey, Hashes.digest(payload))
        : Claim.byOrigin(originHash());
  }

  final NextStep.Past past() {
    Subject.Parked parked = parked();
    Subject.Redrive redrive = redrive();
    return parked == null
        ? NextStep.Past.NONE
        : new NextStep.Past(
            parked.attempts(),
            redrive == null ? 0 : redrive.attemptsBefore(),
            redrive != null,
            parked.waited());
  }
}
