package dev.backstop.internal.run;

import dev.backstop.FailureKind;
import dev.backstop.internal.commit.Pending;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.policy.NextStep;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A failure on its way to the store, as a retry or as a dead letter. */
final class PendingFailure implements Pending {
  private final Environment env;
  private final Runner runner;
  private final FailureLog failureLog;
  private final Job job;
  private final Setback setback;
  private final Claim claim;
  private final @Nullable String objection;
  private @Nullable Outcome chosen;

  PendingFailure(
      Environment env,
      Runner runner,
      FailureLog failureLog,
      Job job,
      Setback setback,
      Claim claim,
      @Nullable String objection) {
    this.env = env;
    this.runner = runner;
    this.failureLog = failureLog;
    this.job = job;
    this.setback = setback;
    this.claim = claim;
    this.objection = objection;
  }

  @Override
  public Outcome outcome() {
    NextStep next = setback.next(env.settings().failures(), job.past());
    Duration retryIn = next.retryIn();
    if (retryIn != null && next.attempts() > job.past().attempts()) {
      retryIn = env.settings().store().backoff(retryIn);
    }
    chosen =
        retryIn != null
            ? new Outcome.Retry(
                job.subject(), job.claim, setback.failure(), next.attempts(), retryIn)
            : dead(lastFailure(next), next.attempts());
    return chosen;
  }

  private Outcome dead(Failure failure, int attempts) {
    List<Write> copy = env.publisher().copyOf(job.raw, claim.hash(), failure, attempts);
    return new Outcome.Dead(job.subject(), claim, failure, attempts, objection, copy);
  }

  private Failure lastFailure(NextStep next) {
    Failure failure = setback.failure();
    if (next.attempts() > job.past().attempts()) {
      return failure;
    }
    String reason =
        "gave up waiting after "
            + env.settings().failures().giveUpAfter()
            + ": "
            + failure.reason();
    return new Failure(
        FailureKind.TRANSIENT,
        env.hashes().cause(FailureKind.TRANSIENT, failure.summary()),
        failure.summary(),
        reason,
        failure.stackTrace());
  }

  @Override
  public UUID inboxHash() {
    return claim.hash();
  }

  @Override
  public void committed(Result result) {
    if (result != Result.RECORDED) {
      runner.adopt(job, result);
      return;
    }
    env.meters().count(setback.failure().kind());
    if (chosen instanceof Outcome.Retry retry) {
      boolean spent = retry.attempts() > job.past().attempts();
      env.meters().count(spent ? Meters.Ended.RETRY : Meters.Ended.WAIT, 1);
      env.meters().retryIn(retry.after());
      failureLog.retry(job, retry, spent);
      env.parkedDue().ringIn(retry.after());
      runner.end(job, Job.Ending.PARKED);
    } else if (chosen instanceof Outcome.Dead dead) {
      runner.count(job, Meters.Ended.DEAD, Meters.Redriven.FAILED);
      failureLog.deadLetter(job, dead);
      if (!dead.writes().isEmpty()) {
        env.publisher().wake();
      }
      runner.end(job, Job.Ending.DEAD);
    }
  }
}
