package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.rules.Next;
import dev.backstop.internal.rules.RedriveSafety;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Task;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One run of the handler on one message, from its start to handing over its outcome. */
public final class Attempt implements Task {
  private final Factory factory;
  private final NanoClock clock;
  private final Runner runner;
  private final Job job;
  private volatile @Nullable AttemptContext context;
  private volatile long began;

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
    if (job.admission instanceof Admission.Undecoded && !admitAlone(deadline)) {
      return;
    }
    Decoded<?> decoded = requireNonNull(job.decoded);
    Optional<Outcome.Skipped> skipped =
        RedriveSafety.skipIfObjected(job.message(), decoded::objection);
    if (skipped.isEmpty()) {
      handle(decoded, (Admission.Ready) job.admission, deadline);
    } else if (deadline.finish()) {
      runner.carryOut(job, new Next.Commit(skipped.get()));
    }
  }

  @Override
  public void timedOut(StackTraceElement[] where) {
    AttemptContext ctx = context;
    Throwable failure = ctx == null ? null : ctx.poison();
    if (ctx != null) {
      ctx.revoke();
      job.calls = ctx.callsMade();
    }
    if (failure == null) {
      failure =
          new TimeoutException(
              "the attempt took longer than handlerTimeout (%s)"
                  .formatted(factory.contexts().handlerTimeout()));
      failure.setStackTrace(where);
    }
    factory.meters().handlerTook(clock.now() - began);
    job.began = began;
    runner.failed(job, failure, false);
  }

  @Override
  public boolean abandoned() {
    return job.abandoned() || factory.parkedStart().yieldsToPause(job.message());
  }

  @Override
  public void abandon() {
    runner.end(job, Ending.ABANDONED);
  }

  /** Admits a message that could not share a batch. True if its handler is to run. */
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
    Next next = runner.admitted(job);
    if (!(next instanceof Next.Run) && deadline.finish()) {
      runner.carryOut(job, next);
    }
    return next instanceof Next.Run;
  }

  private void handle(Decoded<?> decoded, Admission.Ready ready, Deadline deadline) {
    AttemptContext ctx = new AttemptContext(factory.contexts(), job.message(), ready, deadline);
    job.queuedBytes = ctx.queuedBytes();
    context = ctx;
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
      close(ctx.transaction());
      return;
    }
    Thread.interrupted(); // on a virtual thread, the flag would close the connection's socket
    factory.meters().handlerTook(clock.now() - began);
    Outcome.Done done = runner.succeeded(job, decoded, ctx.seal());
    job.published = ctx.hasPublished();
    job.calls = ctx.callsMade();
    failure = ctx.poison() != null ? ctx.poison() : failure;
    HandlerTransaction transaction = ctx.transaction();
    if (failure != null) {
      fail(failure, transaction);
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
      fail(e, transaction);
      return;
    }
    transaction.close();
    factory.meters().commitTook(clock.now() - commitBegan);
    runner.committed(job, done, result);
  }

  private void fail(Throwable failure, @Nullable HandlerTransaction transaction) {
    close(transaction);
    runner.failed(job, failure, transaction != null && transaction.lost());
  }

  private static void close(@Nullable HandlerTransaction transaction) {
    if (transaction != null) {
      transaction.close();
    }
  }
}
