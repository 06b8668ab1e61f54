package dev.backstop.internal.run;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.rules.CrashSuspects;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.rules.MessageRules;
import dev.backstop.internal.rules.Next;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Write;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Takes a job from its admission to its ending, by telling {@link MessageRules} what happened and
 * carrying out what they decide. Never blocks its caller.
 */
public final class Runner {
  private final MessageRules rules;
  private final Attempt.Factory attempts;
  private final HandlerThreads handlers;
  private final SuspectRunner suspects;
  private final FailureReader failures;
  private final ReadableViews views;
  private final OutcomeWriter writer;
  private final TurnReporter reporter;
  private final Pauses pauses;
  private final BooleanSupplier anyIdentifiesByOrigin;
  private final NanoClock clock;

  /**
   * {@code anyIdentifiesByOrigin} says whether an instance without an idempotency key may still
   * run.
   */
  public Runner(
      MessageRules rules,
      Attempt.Factory attempts,
      HandlerThreads handlers,
      SuspectRunner suspects,
      FailureReader failures,
      ReadableViews views,
      OutcomeWriter writer,
      TurnReporter reporter,
      Pauses pauses,
      BooleanSupplier anyIdentifiesByOrigin,
      NanoClock clock) {
    this.rules = rules;
    this.attempts = attempts;
    this.handlers = handlers;
    this.suspects = suspects;
    this.failures = failures;
    this.views = views;
    this.writer = writer;
    this.reporter = reporter;
    this.pauses = pauses;
    this.anyIdentifiesByOrigin = anyIdentifiesByOrigin;
    this.clock = clock;
  }

  /** Starts the job's turn, which may end before this returns. */
  public void start(Job job, boolean behindDeadLetter) {
    job.behindDeadLetter = behindDeadLetter;
    carryOut(job, rules.start(job.turn()));
  }

  void carryOut(Job job, Next next) {
    if (next instanceof Next.Run) {
      submitAttempt(job);
    } else if (next instanceof Next.End end) {
      end(job, end.ending());
    } else if (next instanceof Next.Commit commit) {
      writer.commit(job, commit.outcome(), this);
    } else if (next instanceof Next.RecordFailure failure) {
      views.add(job, failure.attempt(), attempt -> recordFailure(job, attempt));
    } else if (next instanceof Next.Classify classify) {
      job.began = clock.now();
      failed(job, classify.failure(), false);
    } else if (next instanceof Next.RunAsSuspect) {
      suspects.submit(job, () -> submitAttempt(job));
    } else if (next instanceof Next.RunAlone) {
      suspects.submitAlone(job, () -> submitAttempt(job));
    }
  }

  /** What to do with a job that its attempt has had to decode. */
  Next admitted(Job job) {
    return rules.admitted(job.turn());
  }

  /** The outcome of a job whose handler has returned. */
  Outcome.Done succeeded(Job job, Decoded<?> decoded, List<Write> writes) {
    return rules.succeeded(
        job.turn(),
        writes,
        decoded.knownByOriginInFirstRelease() || anyIdentifiesByOrigin.getAsBoolean());
  }

  /** {@code connectionLost} says that the attempt's own connection to the store broke. */
  void failed(Job job, Throwable failure, boolean connectionLost) {

    carryOut(
        job,
        failure instanceof ReservedException
            ? rules.conflicted(job.calls)
            : rules.failed(
                job.turn(), failures.read(job, failure, connectionLost), pauses.stopping()));
  }

  void committed(Job job, Outcome outcome, Result result) {
    if (result == Result.RECORDED) {
      reporter.recorded(job, outcome);
    }
    carryOut(job, rules.committed(outcome, result, job.calls));
  }

  void end(Job job, Ending ending) {
    if (job.queuedBytes != null) {
      job.queuedBytes.close();
    }
    reporter.ended(job, ending);
    job.ended(ending);
    if (CrashSuspects.isSuspect(job.message())) {
      suspects.ended(job);
    }
  }

  private void submitAttempt(Job job) {
    handlers.submit(job, attempts.of(job, this));
  }

  /** The replay rule is asked first, in case a dead letter follows. */
  private void recordFailure(Job job, FailedAttempt attempt) {
    Decoded<?> decoded = job.decoded;
    if (decoded == null || !decoded.hasReplayRule()) {
      writer.recordFailure(job, attempt, null, this);
      return;
    }
    handlers.submit(
        job,
        new ReplayRuleCheck(
            job,
            decoded,
            objection -> writer.recordFailure(job, attempt, objection.orElse(null), this),
            () -> end(job, Ending.ABANDONED)));
  }
}
