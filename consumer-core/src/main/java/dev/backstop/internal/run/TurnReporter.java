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
    if (outcome instanceof Outcome.Done) {
      breaker.succeeded();
      storeHealth.messageDone();
      if (job.published) {
        publisher.wake();
      }
    } else if (outcome instanceof Outcome.Retry retry) {
      boolean spent = retry.attempts() > job.message().history().attempts();
      meters.count(retry.failure().kind());
      meters.count(spent ? Meters.Ended.RETRY : Meters.Ended.WAIT, 1);
      meters.retryIn(retry.after());
      failureLog.retry(job, retry, spent);
      parkedDue.ringIn(retry.after());
    } else if (outcome instanceof Outcome.Dead dead) {
      meters.count(dead.failure().kind());
      failureLog.deadLetter(job, dead);
      if (!dead.writes().isEmpty()) {
        publisher.wake();
      }
    }
  }

  void ended(Job job, Ending ending) {
    switch (ending) {
      case DONE -> count(job, Meters.Ended.DONE, Meters.Redriven.PROCESSED);
      case DUPLICATE, DUPLICATE_OF_DEAD ->
          count(job, Meters.Ended.DUPLICATE, Meters.Redriven.PROCESSED);
      case DEAD -> count(job, Meters.Ended.DEAD, Meters.Redriven.FAILED);
      case SKIPPED -> meters.count(Meters.Redriven.SKIPPED);
      case PARKED, ABANDONED -> {}
    }
  }

  private void count(Job job, Meters.Ended outcome, Meters.Redriven ifRedriven) {
    meters.count(outcome, 1);
    if (job.message() instanceof Inbound.Redriven) {
      meters.count(ifRedriven);
    } else if (outcome != Meters.Ended.DUPLICATE) {
      sharePause.count(outcome == Meters.Ended.DEAD);
    }
  }
}
