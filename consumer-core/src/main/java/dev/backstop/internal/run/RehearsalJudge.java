package dev.backstop.internal.run;

import dev.backstop.IgnoredException;
import dev.backstop.internal.effects.NotRehearsedException;
import dev.backstop.internal.policy.Causes;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.policy.FailureText;
import dev.backstop.internal.policy.WaitException;
import dev.backstop.internal.rules.MessageRules;
import dev.backstop.internal.rules.Next;
import dev.backstop.internal.rules.Turn;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Rehearsed;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Says what a rehearsed dead letter's admission or exception means. It tells no breaker or meter.
 */
public record RehearsalJudge(
    MessageRules rules, Classifier classifier, FailureText words, LongSupplier storeMillis) {
  private static final Set<String> CONTENTION = Set.of("55P03", "40001", "40P01");
  private static final Set<String> LEFT_BY_OTHERS = Set.of("42P07", "42P03");

  /** The result of one whose handler a redrive would not run; empty if it would. */
  Optional<Rehearsed> withoutHandler(long id, Turn turn) {
    Next next = rules.admitted(turn, storeMillis.getAsLong());
    if (next instanceof Next.Run) {
      return Optional.empty();
    } else if (next instanceof Next.RecordFailure conflict) {
      return Optional.of(failed(id, conflict.attempt().failure()));
    } else if (next instanceof Next.Classify undecodable) {
      Throwable failure = undecodable.failure();
      return Optional.of(
          classifier.isOutageOfDecoder(failure)
              ? new Rehearsed.Inconclusive(id, "a server that its decoder needs is unavailable")
              : failed(id, words.of(classifier.kindOfDecoding(failure), failure)));
    }
    boolean expires =
        next instanceof Next.Commit commit
            && commit.outcome() instanceof Outcome.Done done
            && done.finish() == Outcome.Finish.EXPIRED;
    return Optional.of(
        expires
            ? new Rehearsed.Inconclusive(
                id, "it is older than expireAfter, so a redrive would delete it without running it")
            : new Rehearsed.Passed(id));
  }

  /** Why this failure says nothing of the message and is worth another try; empty if it does. */
  Optional<String> passingTrouble(Throwable failure, boolean connectionLost) {
    if (connectionLost
        || Causes.find(failure, StoreUnavailableException.class).isPresent()
        || Causes.find(failure, StoreBusyException.class).isPresent()) {
      return Optional.of("it could not get or keep a connection to the store");
    }
    return Causes.sqlFailure(failure)
        .filter(sql -> CONTENTION.contains(sql.getSQLState()))
        .map(sql -> "other transactions held rows that it needs");
  }

  /** {@code afterOthers} says that earlier messages have run in its transaction. */
  Rehearsed ofFailure(long id, Throwable failure, boolean afterOthers) {
    if (afterOthers
        && Causes.sqlFailure(failure)
            .filter(sql -> LEFT_BY_OTHERS.contains(sql.getSQLState()))
            .isPresent()) {
      return new Rehearsed.Inconclusive(
          id,
          "it makes a temporary table or a cursor that its key's earlier dead letter has left, since nothing commits between them");
    } else if (failure instanceof IgnoredException) {
      return new Rehearsed.Passed(id);
    } else if (failure instanceof NotRehearsedException) {
      return new Rehearsed.Inconclusive(id, String.valueOf(failure.getMessage()));
    } else if (failure instanceof DeferredException) {
      return new Rehearsed.Inconclusive(id, "its handler defers it");
    } else if (Causes.find(failure, WaitException.class).isPresent()) {
      return new Rehearsed.Inconclusive(
          id, "a dependency that it calls is unavailable, or at its limit");
    }
    return failed(id, words.of(classifier.kindOf(failure), failure));
  }

  private static Rehearsed failed(long id, Failure failure) {
    return new Rehearsed.Failed(id, failure.cause(), failure.summary());
  }
}
