package dev.backstop.internal.rules;

import dev.backstop.FailureKind;
import dev.backstop.RetryPolicy;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides between a retry and a dead letter.
 *
 * @param giveUpAfter how long a message may wait out an outage
 */
public record RetryRules(Hashes hashes, RetryPolicy policy, Duration giveUpAfter) {
  private static final Duration SHORTEST_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /**
   * What follows a failed attempt. Ask before each try at committing it, since an outage of the
   * store may come to light only then.
   *
   * @param storeWasDown whether the store has been down at any time since the attempt began
   * @param objection what the consumer's replay rule has against redriving the message, or null
   */
  public Outcome.Failed outcome(
      Turn turn,
      FailedAttempt attempt,
      boolean storeWasDown,
      @Nullable String objection,
      RandomGenerator random) {
    Inbound message = turn.message();
    Failure failure = attempt.failure();
    boolean spends = attempt.blame().spendsAttempt(storeWasDown);
    int attempts = message.history().attempts() + (spends ? 1 : 0);
    Optional<Duration> retryIn =
        spends ? backoff(message, attempt, random) : outageDelay(message, attempt, random);
    if (retryIn.isPresent()) {
      UUID inboxHash =
          turn.admission() instanceof Admission.Identified known ? known.claim().hash() : null;
      return new Outcome.Retry(
          message, inboxHash, failure, attempts, attempt.calls(), retryIn.get());
    }
    if (message instanceof Inbound.Reprocessed reprocessed) {
      // Without digests, as its copies claim it, or they would conflict with it for ever.
      Claim claim = new Claim(IdentityRules.claimOf(turn).hash(), Digests.NONE);
      return new Outcome.Dropped(reprocessed, claim, failure, attempts, attempt.calls());
    }
    return new Outcome.Dead(
        message,
        claimOfDeadLetter(turn, attempt),
        isConflict(attempt) ? IdentityRules.rowsOfAcceptedCopies(turn) : List.of(),
        spends ? failure : gaveUp(failure),
        attempts,
        attempt.calls(),
        objection,
        List.of());
  }

  /** The inbox row that a dead letter would claim. A conflict's own is taken by its rival. */
  public static Claim claimOfDeadLetter(Turn turn, FailedAttempt attempt) {
    Claim claim = IdentityRules.claimOf(turn);
    return isConflict(attempt)
        ? new Claim(turn.message().originHash(), Digests.NONE, null, claim.hash())
        : claim;
  }

  /** Whether the message has spent no attempt, counting from its redrive if it is in one. */
  public static boolean isFirstAttempt(Inbound message) {
    return attemptsSpent(message) == 0;
  }

  private static boolean isConflict(FailedAttempt attempt) {
    return attempt.failure().kind() == FailureKind.CONFLICT;
  }

  /** A redrive gets the retry policy afresh. */
  private static int attemptsSpent(Inbound message) {
    int before = message instanceof Inbound.Redriven redriven ? redriven.attemptsBefore() : 0;
    return message.history().attempts() - before;
  }

  private Optional<Duration> backoff(
      Inbound message, FailedAttempt attempt, RandomGenerator random) {
    int spent = attemptsSpent(message) + 1;
    FailureKind kind = attempt.failure().kind();
    // A replay claims that the bug is fixed. If it is not, its operator should hear at once.
    boolean retryable =
        kind == FailureKind.TRANSIENT
            || (kind == FailureKind.UNEXPECTED && !MessageRules.isInReplay(message));
    if (!retryable || spent >= policy.maxAttempts()) {
      return Optional.empty();
    }
    Duration asked = Objects.requireNonNullElse(attempt.delay(), Duration.ZERO);
    return Optional.of(
        max(policy.delayAfter(spent, random), spread(min(asked, giveUpAfter), random)));
  }

  /** With no delay asked for, it grows with the wait. */
  private Optional<Duration> outageDelay(
      Inbound message, FailedAttempt attempt, RandomGenerator random) {
    Duration waited = message.history().waited();
    Duration left = giveUpAfter.minus(waited);
    if (left.isNegative() || left.isZero()) {
      return Optional.empty();
    }
    Duration asked = attempt.delay();
    Duration delay =
        asked != null
            ? max(Duration.ZERO, asked)
            : spread(min(LONGEST_WAIT, max(SHORTEST_WAIT, waited.dividedBy(8))), random);
    return Optional.of(min(left, delay));
  }

  private Failure gaveUp(Failure failure) {
    return new Failure(
        FailureKind.TRANSIENT,
        hashes.cause(FailureKind.TRANSIENT, failure.summary()),
        failure.summary(),
        "gave up waiting after " + giveUpAfter + ": " + failure.reason(),
        failure.stackTrace(),
        failure.readableView());
  }

  private static Duration spread(Duration atLeast, RandomGenerator random) {
    return atLeast.isNegative()
        ? Duration.ZERO
        : atLeast.plusMillis((long) (atLeast.toMillis() * random.nextDouble(0.25)));
  }

  private static Duration min(Duration a, Duration b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  private static Duration max(Duration a, Duration b) {
    return a.compareTo(b) >= 0 ? a : b;
  }
}
