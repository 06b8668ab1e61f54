package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Next;
import dev.backstop.internal.rules.RedriveSafety;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Task;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One run of the handler on one message, from its start to handing over its outcome. */
public final class Attempt implements Task, BatchMode.Run {
  private final Factory factory;
  private final NanoClock clock;
  private final Runner runner;
  private final Job job;
  private volatile @Nullable Running running;
  private volatile long began;

  private record Running(AttemptWrites<?> writes, AttemptContext context) {
    @Nullable Throwable poison() {
      return context.poison() != null ? context.poison() : writes.poison();
    }
  }

  /** What all of a consumer's attempts use. */
  public record Factory(
      ParkedStart parkedStart,
      Admitter admitter,
      AttemptContext.Factory contexts,
      Tracing tracing,
      Meters meters) {
    Attempt of(Job job, Runner runner) {
      return new Attempt(this, runner, job);
    }

    /** Whether a job that waits for a thread should no longer be started. */
    boolean abandons(Job job) {
      return job.abandoned() || parkedStart.yieldsToPause(job.message());
    }

    TimeoutException timeout(StackTraceElement[] where) {
      TimeoutException timeout =
          new TimeoutException(
              "the attempt took longer than handlerTimeout (%s)"
                  .formatted(contexts.handlerTimeout()));
      timeout.setStackTrace(where);
      return timeout;
    }
  }

  private Attempt(Factory factory, Runner runner, Job job) {
    this.factory = factory;
    this.clock = factory.contexts().clock();
    this.runner = runner;
    this.job = job;
    this.began = clock.now();
  }

  @Override
  public void run(Deadline deadline) {
    began = clock.now();
    job.began = began;
    if (!factory.parkedStart().mark(job.message())) {
      if (deadline.finish()) {
        abandon();
      }
      return;
    }
    boolean undecoded = job.admission instanceof Admission.Undecoded;
    if (undecoded && !admitAlone(deadline)) {
      return;
    }
    Next next = runner.admitted(job);
    if (next instanceof Next.Run && !(undecoded && OrderingKeys.mustEnter(job))) {
      Decoded<?> decoded = requireNonNull(job.decoded);
      Optional<Outcome.Skipped> skipped =
          RedriveSafety.skipIfObjected(job.message(), decoded::objection);
      if (skipped.isEmpty()) {
        handle(decoded, deadline);
        return;
      }
      next = new Next.Commit(skipped.get());
    }
    if (deadline.finish()) {
      runner.carryOut(job, next);
    }
  }

  @Override
  public void timedOut(StackTraceElement[] where) {
    Running handler = running;
    Throwable failure = handler == null ? null : handler.poison();
    if (handler != null) {
      handler.writes().revoke();
      job.calls = job.calls.and(handler.context().callsMade());
    }
    if (failure == null) {
      failure = factory.timeout(where);
    }
    factory.meters().handlerTook(clock.now() - began);
    job.began = began;
    runner.failed(job, failure, false);
  }

  @Override
  public boolean abandoned() {
    return factory.abandons(job);
  }

  @Override
  public void abandon() {
    runner.abandon(job);
  }

  /** Admits a message that could not be decoded with others. False if the attempt is over. */
  private boolean admitAlone(Deadline deadline) {
    if (!deadline.restart()) {
      return false;
    }
    Decoding.Finding finding;
    try {
      finding = factory.admitter().admitAlone(job.message(), deadline);
    } catch (StoreUnavailableException | StoreBusyException e) {
      if (deadline.finish()) {
        runner.failed(job, e, true);
      }
      return false;
    }
    if (!deadline.restart()) {
      return false;
    }
    finding.applyTo(job);
    return true;
  }

  private void handle(Decoded<?> decoded, Deadline deadline) {
    AttemptWrites<HandlerTransaction> writes =
        new AttemptWrites<>(factory.contexts(), ConsumerStore::begin, deadline);
    AttemptContext ctx =
        new AttemptContext(factory.contexts(), job.turn(), writes, Place.alone(job.message()));
    Running handler = new Running(writes, ctx);
    job.queuedBytes = writes.queuedBytes();
    running = handler;
    if (deadline.expired()) {
      return; // the timeout came before there was a context to revoke
    }
    Throwable failure = null;
    try {
      factory.tracing().run(decoded.message(), ctx.attempt(), () -> ctx.runHandler(decoded));
    } catch (Throwable e) {
      failure = e;
    }
    if (!deadline.finish()) {
      writes.close();
      return;
    }
    Thread.interrupted(); // on a virtual thread, the flag would close the connection's socket
    factory.meters().handlerTook(clock.now() - began);
    Outcome.Done done = runner.succeeded(job, writes.seal());
    ctx.end();
    job.published = writes.hasPublished();
    job.calls = job.calls.and(ctx.callsMade());
    failure = handler.poison() != null ? handler.poison() : failure;
    HandlerTransaction transaction = writes.transaction();
    if (failure != null) {
      runner.failed(job, failure, writes.close());
    } else if (transaction == null) {
      runner.carryOut(job, new Next.Commit(done));
    } else {
      commitOwn(transaction, done);
    }
  }

  private void commitOwn(HandlerTransaction transaction, Outcome.Done done) {
    long commitBegan = clock.now();
    Result result;
    try {
      result = transaction.commit(done);
    } catch (Throwable e) {
      transaction.lent().close();
      runner.failed(job, e, transaction.lent().lost());
      return;
    }
    transaction.lent().close();
    factory.meters().commitTook(clock.now() - commitBegan);
    runner.committed(job, done, result);
  }
}
