package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.FailureKind;
import dev.backstop.TransientException;
import dev.backstop.internal.commit.Committer;
import dev.backstop.internal.commit.Pending;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.policy.Causes;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.policy.ConsumerBreaker;
import dev.backstop.internal.policy.FailureText;
import dev.backstop.internal.policy.InDoubtException;
import dev.backstop.internal.policy.NextStep;
import dev.backstop.internal.policy.WaitException;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.Subject;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a job from admission to its ending. Never blocks its caller. */
public final class Runner {
  // One for being near a death, and one for each of two deaths alone.
  private static final int STRIKES_OF_A_CRASH = 3;
  private static final String LOCK_TIMEOUT = "55P03";

  private final Environment env;
  private final Committer committer;
  private final ConsumerBreaker breaker;
  private final Classifier classifier;
  private final FailureText words;
  private final FailureLog failureLog;
  private final Workers shared;
  private final Workers alone;
  private final Solitude solitude;

  /** Starts handler threads on demand. */
  public Runner(Environment env, Committer committer, ConsumerBreaker breaker) {
    Settings<?> settings = env.settings();
    Duration timeout = settings.registration().handlerTimeout();
    this.env = env;
    this.committer = committer;
    this.breaker = breaker;
    this.classifier = new Classifier(settings.failures().rules());
    this.words = new FailureText(env.hashes(), settings.failures().redact());
    this.failureLog = new FailureLog(settings.name());
    this.shared =
        new Workers(
            env.threads(),
            "handler",
            settings.capacity().concurrency(),
            timeout,
            () -> env.brakes().mayRun() && breaker.admits(),
            true);
    this.alone = new Workers(env.threads(), "handler-alone", 1, timeout, () -> true, false);
    this.solitude = new Solitude(env, job -> alone.submit(new Attempt(env, this, job), true));
  }

  /** Starts the job's turn, which may end before this returns. */
  public void run(Job job) {
    Subject.Parked parked = job.parked();
    Subject.Redrive redrive = job.redrive();
    if (redrive != null && !redrive.safe()) {
      skip(job, null);
    } else if (parked != null && parked.strikes() >= STRIKES_OF_A_CRASH) {
      Failure crash =
          words.of(
              FailureKind.CRASH,
              "the JVM died while running the message",
              "the JVM died twice while this message was running alone in it");
      setBack(job, Setback.blaming(crash), job.bestClaim());
    } else if (job.struck()) {
      solitude.submit(job);
    } else if (job.decodeFailure != null || job.earlier != null) {
      endWithoutHandler(job);
    } else {
      shared.submit(new Attempt(env, this, job), parked != null);
    }
  }

  /** The handler threads. */
  public List<Workers> workers() {
    return List.of(shared, alone);
  }

  void endWithoutHandler(Job job) {
    if (job.decodeFailure != null) {
      failed(job, job.decodeFailure, System.nanoTime(), false);
    } else if (job.duplicate() && (job.redrive() != null || job.struck())) {
      commit(job, done(job, List.of()), System.nanoTime()); // loses its claim, and deletes the row
    } else {
      adopt(job, requireNonNull(job.earlier));
    }
  }

  Outcome.Done done(Job job, List<Write> writes) {
    return new Outcome.Done(job.bestClaim(), writes, job.fenced() ? job.parked() : null);
  }

  void commit(Job job, Outcome.Done done, long began) {
    Pending pending = new Success(job, done, began);
    if (done.fenced() == null) {
      committer.submitSuccess(pending);
    } else {
      committer.submit(pending);
    }
  }

  void succeeded(Job job, Result result) {
    if (result != Result.RECORDED) {
      adopt(job, result);
      return;
    }
    breaker.succeeded();
    if (job.published) {
      env.publisher().wake();
    }
    count(job, Meters.Ended.DONE, Meters.Redriven.PROCESSED);
    end(job, Job.Ending.SETTLED);
  }

  void skip(Job job, @Nullable String objection) {
    Outcome skipped =
        new Outcome.Skipped(
            requireNonNull(job.parked()), objection == null ? null : words.redacted(objection));
    committer.submit(
        Pending.of(
            skipped,
            result -> {
              if (result == Result.RECORDED) {
                env.meters().count(Meters.Redriven.SKIPPED);
              }
              end(job, result == Result.RECORDED ? Job.Ending.DEAD : Job.Ending.ABANDONED);
            }));
  }

  /** {@code storeLost} says that the attempt's own connection broke. */
  void failed(Job job, Throwable failure, long began, boolean storeLost) {
    if (env.brakes().stopping() && Causes.find(failure, InDoubtException.class).isEmpty()) {
      // The application may be closing what the handler needs.
      end(job, Job.Ending.ABANDONED);
      return;
    }
    FailureKind kind =
        job.decodeFailure != null ? classifier.kindOfDecoding(failure) : classifier.kindOf(failure);
    Optional<WaitException> wait = Causes.find(failure, WaitException.class);
    boolean waits =
        kind != FailureKind.IN_DOUBT && (wait.isPresent() || storeLost || isStoreAtFault(failure));
    NextStep.Past past = job.past();
    boolean excused = waits || breaker.excuses(kind, past.attempts() == past.attemptsBefore());
    boolean retryable = kind == FailureKind.TRANSIENT || kind == FailureKind.UNEXPECTED;
    Duration delay =
        wait.map(WaitException::after)
            .or(
                () ->
                    Causes.find(failure, TransientException.class)
                        .flatMap(TransientException::retryAfter))
            .orElse(null);
    Setback setback =
        new Setback(
            words.of(waits ? FailureKind.TRANSIENT : kind, failure),
            delay,
            () -> excused || (retryable && env.storeHealth().wasDownSince(began)));
    setBack(job, setback, job.bestClaim());
  }

  private boolean isStoreAtFault(Throwable failure) {
    Optional<StoreUnavailableException> outage =
        Causes.find(failure, StoreUnavailableException.class);
    outage.ifPresent(env.storeHealth()::down);
    if (outage.isPresent() || Causes.find(failure, StoreBusyException.class).isPresent()) {
      return true;
    }
    // The lock may be held by a Backstop process that is stopped.
    AtomicBoolean blockedByBackstop = new AtomicBoolean();
    if (Causes.sqlFailure(failure)
        .filter(sql -> LOCK_TIMEOUT.equals(sql.getSQLState()))
        .isPresent()) {
      env.storeHealth()
          .attempt(() -> blockedByBackstop.set(env.store().upkeep().terminateStopped()));
    }
    return blockedByBackstop.get();
  }

  /** Follows the store's word on a job whose own outcome was not recorded. */
  void adopt(Job job, Result result) {
    if (result == Result.CONFLICT) {
      Failure conflict =
          words.of(
              FailureKind.CONFLICT,
              "another payload has the same idempotency key",
              "a different payload was already settled under this message's idempotency key");
      setBack(job, Setback.blaming(conflict), Claim.byOrigin(job.originHash()));
    } else if (result == Result.LEASE_LOST) {
      end(job, Job.Ending.ABANDONED);
    } else {
      count(job, Meters.Ended.DUPLICATE, Meters.Redriven.PROCESSED);
      end(job, result == Result.DUPLICATE ? Job.Ending.SETTLED : Job.Ending.DEAD);
    }
  }

  private void setBack(Job job, Setback setback, Claim claim) {
    Consumer<@Nullable String> submit =
        objection ->
            committer.submit(
                new PendingFailure(env, this, failureLog, job, setback, claim, objection));
    Decoded<?> decoded = job.decoded;
    if (decoded == null || env.settings().code().replayRule() == null) {
      submit.accept(null);
    } else {
      RuleCheck check =
          new RuleCheck(
              job,
              decoded,
              objection -> submit.accept(objection.map(words::redacted).orElse(null)),
              () -> end(job, Job.Ending.ABANDONED));
      (job.struck() ? alone : shared).submit(check, job.parked() != null);
    }
  }

  void count(Job job, Meters.Ended outcome, Meters.Redriven ifRedriven) {
    env.meters().count(outcome, 1);
    if (job.redrive() != null) {
      env.meters().count(ifRedriven);
    }
  }

  void end(Job job, Job.Ending ending) {
    job.ended(ending);
    if (job.struck()) {
      solitude.ended(job);
    }
  }

  private final class Success implements Pending {
    private final Job job;
    private final Outcome.Done done;
    private final long began;

    Success(Job job, Outcome.Done done, long began) {
      this.job = job;
      this.done = done;
      this.began = began;
    }

    @Override
    public Outcome outcome() {
      return done;
    }

    @Override
    public UUID inboxHash() {
      return done.claim().hash();
    }

    @Override
    public void committed(Result result) {
      succeeded(job, result);
    }

    @Override
    public void refused(RuntimeException failure) {
      failed(job, failure, began, false);
    }
  }
}
