package dev.backstop.internal.rules;

import dev.backstop.spi.Claim;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is known of a message before its handler runs. */
public sealed interface Admission {
  /** The one value of {@link Undecoded}. */
  Admission UNDECODED = new Undecoded();

  /** The decoder has not had its say. */
  record Undecoded() implements Admission {}

  /** The decoder or a key function failed. */
  record Undecodable(Throwable failure) implements Admission {}

  /** The decoder did not want it. */
  record Ignored() implements Admission {}

  /**
   * It was to be reprocessed, but must not be, for the reason that has this label.
   *
   * @param claim what it takes so that no copy of it is reprocessed either; null if none could be
   */
  record PassedOver(String because, @Nullable Claim claim) implements Admission {
    PassedOver(String because) {
      this(because, null);
    }
  }

  /** The admissions of a message whose identity is known. */
  sealed interface Identified extends Admission {
    /** Its identity. */
    Claim claim();
  }

  /**
   * Its handler may run.
   *
   * @param effectsHash what the keys of its calls derive from, and where its steps are recorded
   * @param mustReserve whether it must reserve its identity before its first call
   * @param asAcceptedConflict its payload's claim as an accepted conflict, if it must win that
   */
  record Ready(
      Claim claim, UUID effectsHash, boolean mustReserve, @Nullable Claim asAcceptedConflict)
      implements Identified {
    /** A message that needs only its own claim. */
    public Ready(Claim claim, UUID effectsHash, boolean mustReserve) {
      this(claim, effectsHash, mustReserve, null);
    }

    /** What it reserves before its first call, and claims when it succeeds. */
    public Claim claimToWin() {
      return asAcceptedConflict == null ? claim : asAcceptedConflict;
    }
  }

  /**
   * A copy of it has a final outcome.
   *
   * @param claim the one that the copy holds
   * @param ofDeadLetter whether that copy is a dead letter
   */
  record Duplicate(Claim claim, boolean ofDeadLetter) implements Identified {}

  /** Another payload holds its idempotency key. */
  record Conflict(Claim claim) implements Identified {}
}
