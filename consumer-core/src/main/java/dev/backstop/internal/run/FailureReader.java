package dev.backstop.internal.run;

import dev.backstop.FailureKind;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.policy.Causes;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.policy.ConsumerBreaker;
import dev.backstop.internal.policy.FailureText;
import dev.backstop.internal.policy.WaitException;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Blame;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.rules.RetryRules;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.Upkeep;
import java.time.Duration;
import java.util.Optional;

/** Gathers the facts about an exception, and has {@link Blame} judge them. */
public final class FailureReader {
  private static final String LOCK_TIMEOUT = "55P03";
  private static final String DISK_FULL = "53100";

  private final Classifier classifier;
  private final FailureText words;
  private final ConsumerBreaker breaker;
  private final StoreHealth storeHealth;
  private final Upkeep upkeep;

  /** A reader that tells the breaker of each failure that no outage explains. */
  public FailureReader(
      Classifier classifier,
      FailureText words,
      ConsumerBreaker breaker,
      StoreHealth storeHealth,
      Upkeep upkeep) {
    this.classifier = classifier;
    this.words = words;
    this.breaker = breaker;
    this.storeHealth = storeHealth;
    this.upkeep = upkeep;
  }

  FailedAttempt read(Job job, Throwable failure, boolean connectionLost) {
    boolean inDecoder = job.admission instanceof Admission.Undecodable;
    FailureKind kind = inDecoder ? classifier.kindOfDecoding(failure) : classifier.kindOf(failure);
    Optional<WaitException> wait = Causes.find(failure, WaitException.class);
    Duration delay =
        wait.map(WaitException::after).or(() -> Classifier.retryAfter(failure)).orElse(null);
    if (connectionLost) {
      reportIfDiskFull(failure);
    }
    boolean dependencyAway =
        wait.isPresent()
            || connectionLost
            || isStoreAtFault(failure)
            || (inDecoder && classifier.isOutageOfDecoder(failure));
    if (Blame.showsOutage(kind, dependencyAway)) {
      return new FailedAttempt(
          words.of(FailureKind.TRANSIENT, failure), Blame.OUTAGE, delay, job.calls);
    }
    boolean excused = breaker.excuses(kind, RetryRules.isFirstAttempt(job.message()));
    return new FailedAttempt(words.of(kind, failure), Blame.of(kind, excused), delay, job.calls);
  }

  /** Backstop's own writes may never meet it, if the handler's tables have a disk of their own. */
  private void reportIfDiskFull(Throwable failure) {
    if (Causes.sqlFailure(failure).filter(sql -> DISK_FULL.equals(sql.getSQLState())).isPresent()) {
      storeHealth.down(
          new StoreUnavailableException(
              "PostgreSQL is unavailable: a handler's statement found its disk full", null, true));
    }
  }

  private boolean isStoreAtFault(Throwable failure) {
    Optional<StoreUnavailableException> outage =
        Causes.find(failure, StoreUnavailableException.class);
    outage.ifPresent(storeHealth::down);
    if (outage.isPresent() || Causes.find(failure, StoreBusyException.class).isPresent()) {
      return true;
    }
    // The lock may be held by a Backstop process that is stopped.
    return Causes.sqlFailure(failure)
            .filter(sql -> LOCK_TIMEOUT.equals(sql.getSQLState()))
            .isPresent()
        && storeHealth.ask(upkeep::terminateStopped).orElse(false);
  }
}
