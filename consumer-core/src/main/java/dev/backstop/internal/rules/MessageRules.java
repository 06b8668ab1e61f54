package dev.backstop.internal.rules;

import dev.backstop.FailureKind;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides each step of one message's turn. Every method is an event, and gives what to do next. */
public final class MessageRules {
  private static final Next RUN = new Next.Run();

  private final Failure crash;
  private final Failure conflict;
  private final Failure interrupted;
  private final @Nullable Duration expireAfter;

  /**
   * The rules of the consumer with these hashes. {@code expireAfter} is null if nothing expires.
   */
  public MessageRules(Hashes hashes, @Nullable Duration expireAfter) {
    this.expireAfter = expireAfter;
    this.interrupted =
        failure(
            hashes,
            FailureKind.TRANSIENT,
            "the consumer stopped between two batches",
            "the consumer stopped or was paused before the message could run again");
    this.crash =
        failure(
            hashes,
            FailureKind.CRASH,
            "the JVM died while running the message",
            "the JVM died three times while this message was running, the last time alone");
    this.conflict =
        failure(
            hashes,
            FailureKind.CONFLICT,
            "another payload has the same idempotency key",
            "a different payload already holds this message's idempotency key");
  }

  /** The message has reached the front of its key, at this time by the store's clock. */
  public Next start(Turn turn, long nowMillis) {
    Optional<Outcome.Skipped> skipped = RedriveSafety.skipIfUnsafe(turn.message());
    if (skipped.isPresent()) {
      return new Next.Commit(skipped.get());
    } else if (CrashSuspects.isKiller(turn.message())) {
      return new Next.RecordFailure(new FailedAttempt(crash, Blame.MESSAGE, null, CallsMade.NONE));
    } else if (CrashSuspects.mustRunAlone(turn.message())) {
      return new Next.RunAlone();
    } else if (CrashSuspects.isSuspect(turn.message())) {
      return new Next.RunAsSuspect();
    }
    return admitted(turn, nowMillis);
  }

  /** The message may run. Ask again just before its handler: it may be decoded or older by then. */
  public Next admitted(Turn turn, long nowMillis) {
    Admission admission = turn.admission();
    if (admission instanceof Admission.Undecodable undecodable) {
      return new Next.Classify(undecodable.failure());
    } else if (admission instanceof Admission.Conflict) {
      return conflicted(CallsMade.NONE);
    } else if (admission instanceof Admission.Duplicate duplicate) {
      // A commit that loses its claim deletes the row, and tells a redrive that it is over.
      return mustDeleteOwnRow(turn.message())
          ? new Next.Commit(new Outcome.Done(duplicate.claim(), List.of(), fence(turn)))
          : new Next.End(duplicate.ofDeadLetter() ? Ending.DUPLICATE_OF_DEAD : Ending.DUPLICATE);
    } else if (admission instanceof Admission.Ignored) {
      return ignored(turn, CallsMade.NONE);
    } else if (admission instanceof Admission.PassedOver passed) {
      return new Next.Commit(
          new Outcome.PassedOver(
              (Inbound.Reprocessed) turn.message(), passed.because(), passed.claim()));
    } else if (turn.inBatches().failure() != null) {
      return new Next.Classify(turn.inBatches().failure());
    }
    return admission instanceof Admission.Ready && hasExpired(turn, nowMillis)
        ? finished(turn, Outcome.Finish.EXPIRED)
        : RUN;
  }

  /** The message is not wanted. If it has made a call all the same, it has had its effect. */
  public Next ignored(Turn turn, CallsMade calls) {
    return finished(
        turn,
        calls.any() || turn.message().history().hasSteps()
            ? Outcome.Finish.DONE
            : Outcome.Finish.IGNORED);
  }

  /** The handler has asked to run again at this time. */
  public Next deferred(Turn turn, CallsMade calls, long untilMillis) {
    return new Next.Commit(
        new Outcome.Deferred(
            turn.message(), IdentityRules.claimOf(turn).hash(), calls, untilMillis));
  }

  /** The message is not to start after all. It may have made calls in a batch. */
  public Next abandoned(Turn turn, CallsMade calls) {
    return failed(turn, new FailedAttempt(interrupted, Blame.OUTAGE, null, calls), true);
  }

  /**
   * The handler has returned.
   *
   * @param othersKnowItByOrigin whether an instance that identifies the message by its origin may
   *     be given it too
   */
  public Outcome.Done succeeded(Turn turn, List<Write> writes, boolean othersKnowItByOrigin) {
    Inbound message = turn.message();
    Claim claim = IdentityRules.claimToWin(turn);
    if (othersKnowItByOrigin
        && !isInReplay(message)
        && !claim.hash().equals(message.originHash())) {
      claim = new Claim(claim.hash(), claim.digests(), message.originHash());
    }
    return new Outcome.Done(claim, writes, fence(turn));
  }

  /**
   * The handler, its writes or the decoder have failed.
   *
   * @param stopping whether the consumer is stopping, when the application may be closing what the
   *     handler needs
   */
  public Next failed(Turn turn, FailedAttempt attempt, boolean stopping) {
    if (!stopping || attempt.failure().kind() == FailureKind.IN_DOUBT) {
      return new Next.RecordFailure(attempt);
    }
    // Its calls may have overtaken a dead letter, which must be on record before that is redriven.
    return turn.behindDeadLetter() && attempt.calls().any()
        ? new Next.RecordFailure(
            new FailedAttempt(attempt.failure(), Blame.OUTAGE, Duration.ZERO, attempt.calls()))
        : new Next.End(Ending.ABANDONED);
  }

  /** Another payload has turned out to hold the message's idempotency key. */
  public Next conflicted(CallsMade calls) {
    return new Next.RecordFailure(new FailedAttempt(conflict, Blame.MESSAGE, null, calls));
  }

  /** The store has answered an outcome of this turn. */
  public Next committed(Outcome outcome, Result result, CallsMade calls) {
    return switch (result) {
      case RECORDED -> new Next.End(endingOf(outcome));
      case DUPLICATE -> new Next.End(Ending.DUPLICATE);
      case DUPLICATE_OF_DEAD -> new Next.End(Ending.DUPLICATE_OF_DEAD);
      case LEASE_LOST -> new Next.End(Ending.ABANDONED);
      case CONFLICT -> conflicted(calls);
    };
  }

  /** One that has taken a step never does: it has had an effect, and its writes must follow. */
  private boolean hasExpired(Turn turn, long nowMillis) {
    long sentAt = turn.message().message().timestamp(); // negative if the broker has none
    return expireAfter != null
        && sentAt >= 0
        && nowMillis - sentAt > expireAfter.toMillis()
        && !turn.message().history().hasSteps()
        && !(turn.message() instanceof Inbound.Reprocessed);
  }

  /** It claims as a success does, so that a frozen instance cannot apply it after later ones. */
  private static Next finished(Turn turn, Outcome.Finish finish) {
    return new Next.Commit(
        new Outcome.Done(IdentityRules.claimToWin(turn), List.of(), fence(turn), finish));
  }

  /** How a turn ends once this outcome is recorded. */
  public static Ending endingOf(Outcome recorded) {
    if (recorded instanceof Outcome.Done done) {
      return switch (done.finish()) {
        case DONE -> Ending.DONE;
        case EXPIRED -> Ending.EXPIRED;
        case IGNORED -> Ending.IGNORED;
      };
    } else if (recorded instanceof Outcome.Dead) {
      return Ending.DEAD;
    } else if (recorded instanceof Outcome.Dropped) {
      return Ending.DROPPED;
    } else if (recorded instanceof Outcome.PassedOver) {
      return Ending.IGNORED;
    }
    return recorded instanceof Outcome.Skipped ? Ending.SKIPPED : Ending.PARKED;
  }

  /**
   * Most parked messages commit as live ones do, and their rows are deleted when the lease ends.
   * The others are fenced: their commit checks the lease and changes the stored rows.
   */
  private static Inbound.@Nullable Parked fence(Turn turn) {
    return turn.message() instanceof Inbound.Parked parked
            && (turn.behindDeadLetter() || mustDeleteOwnRow(parked))
        ? parked
        : null;
  }

  /** A replay counts its messages by their rows, and a watched one's row would be struck. */
  static boolean mustDeleteOwnRow(Inbound message) {
    return isInReplay(message) || CrashSuspects.isWatched(message);
  }

  /** Whether an operator has ordered it to run. */
  static boolean isInReplay(Inbound message) {
    return message instanceof Inbound.Redriven || message instanceof Inbound.Reprocessed;
  }

  private static Failure failure(Hashes hashes, FailureKind kind, String summary, String reason) {
    return new Failure(kind, hashes.cause(kind, summary), summary, reason, "");
  }
}
