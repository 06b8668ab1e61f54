package dev.backstop.internal.run;

import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.outbox.Publisher;
import dev.backstop.internal.policy.ConsumerBreaker;
import dev.backstop.internal.policy.DeadLetterSharePause;
import dev.backstop.internal.rules.Ending;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;

/** Tells the meters, the log and the other services what became of a job. */
public final class TurnReporter {
  private final Meters meters;
  private final FailureLog failureLog;
  private final ConsumerBreaker breaker;
  private final DeadLetterSharePause sharePause;
  private final StoreHealth storeHealth;
  private final Publisher publisher;
  private final Alarm parkedDue;

  /** {@code parkedDue} is set to ring when a retry is due. */
  public TurnReporter(
      Meters meters,
      FailureLog failureLog,
      ConsumerBreaker breaker,
      DeadLetterSharePause sharePause,
      StoreHealth storeHealth,
      Publisher publisher,
      Alarm parkedDue) {
    this.meters = meters;
    this.failureLog = failureLog;
    this.breaker = breaker;
    this.sharePause = sharePause;
    this.storeHealth = storeHealth;
    this.publisher = publisher;
    this.parkedDue = parkedDue;
  }

  void recorded(Job job, Outcome outcome) {
    if (outcome instanceof Outcome.Done done && done.finish() == Outcome.Finish.DONE) {
      breaker.succeeded();
      storeHealth.messageDone();
      if (job.published) {
        publisher.wake();
      }
    } else if (outcome instanceof Outcome.Deferred) {
      meters.count(Meters.Ended.DEFERRED, job.message());
    } else if (outcome instanceof Outcome.Retry retry) {
      boolean spent = retry.attempts() > job.message().history().attempts();
      meters.count(retry.failure().kind());
      meters.count(spent ? Meters.Ended.RETRY : Meters.Ended.WAIT, job.message());
      meters.retryIn(retry.after());
      failureLog.retry(job, retry, spent);
      parkedDue.ringIn(retry.after());
    } else if (outcome instanceof Outcome.Dropped dropped) {
      meters.count(dropped.failure().kind());
      failureLog.dropped(job, dropped);
    } else if (outcome instanceof Outcome.Dead dead) {
      meters.count(dead.failure().kind());
      failureLog.deadLetter(job, dead);
      if (!dead.writes().isEmpty()) {
        publisher.wake();
      }
    }
  }

  void ended(Job job, Ending ending) {
    if (job.message() instanceof Inbound.Reprocessed) {
      reprocessed(ending);
      return;
    }
    switch (ending) {
      case DONE -> count(job, Meters.Ended.DONE, Meters.Redriven.PROCESSED);
      case DUPLICATE, DUPLICATE_OF_DEAD ->
          count(job, Meters.Ended.DUPLICATE, Meters.Redriven.PROCESSED);
      case EXPIRED -> count(job, Meters.Ended.EXPIRED, Meters.Redriven.SKIPPED);
      case IGNORED -> count(job, Meters.Ended.IGNORED, Meters.Redriven.SKIPPED);
      case DEAD -> count(job, Meters.Ended.DEAD, Meters.Redriven.FAILED);
      case SKIPPED -> meters.count(Meters.Redriven.SKIPPED);
      case PARKED, ABANDONED, DROPPED -> {}
    }
  }

  /** Apart from the other messages, each of which is counted as done only once. */
  private void reprocessed(Ending ending) {
    if (ending.settled()) {
      meters.countReprocessed(
          switch (ending) {
            case DONE, DUPLICATE -> Meters.Redriven.PROCESSED;
            case DROPPED -> Meters.Redriven.FAILED;
            default -> Meters.Redriven.SKIPPED;
          });
    }
  }

  private void count(Job job, Meters.Ended outcome, Meters.Redriven ifRedriven) {
    meters.count(outcome, job.message());
    if (job.message() instanceof Inbound.Redriven) {
      meters.count(ifRedriven);
    } else if (outcome == Meters.Ended.DONE || outcome == Meters.Ended.DEAD) {
      sharePause.count(outcome == Meters.Ended.DEAD);
    }
  }
}
