package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.Environment;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.Subject;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One run of the handler on one message, from its start to handing over its outcome. */
final class Attempt implements Task {
  private final Environment env;
  private final Runner runner;
  private final Job job;
  private volatile @Nullable AttemptContext context;
  private volatile long began;

  Attempt(Environment env, Runner runner, Job job) {
    this.env = env;
    this.runner = runner;
    this.job = job;
  }

  @Override
  public void run(Deadline deadline) {
    began = System.nanoTime();
    if (!job.prepared() && !prepare(deadline)) {
      return;
    }
    Decoded<?> decoded = requireNonNull(job.decoded);
    Subject.Redrive redrive = job.redrive();
    Optional<String> objection =
        redrive == null || redrive.acceptedRisks().contains("rule")
            ? Optional.empty()
            : decoded.objection();
    if (objection.isEmpty()) {
      handle(decoded, deadline);
    } else if (deadline.finish()) {
      runner.skip(job, objection.get());
    }
  }

  /** Decodes a message that could not share a batch. True if its handler is to run. */
  private boolean prepare(Deadline deadline) {
    Preparation preparation = Preparation.of(env, job);
    if (!deadline.restart()) {
      return false;
    }
    ConsumerStore.Admission admission = null;
    try {
      Claim claim = preparation.claim();
      admission = claim == null ? null : env.store().admit(List.of(claim.hash()), List.of());
    } catch (StoreUnavailableException | StoreBusyException e) {
      if (deadline.finish()) {
        runner.failed(job, e, began, true);
      }
      return false;
    }
    if (!deadline.restart()) {
      return false;
    }
    preparation.applyTo(job);
    if (admission != null) {
      job.admit(admission);
    }
    boolean needsHandler = job.decodeFailure == null && job.earlier == null;
    if (!needsHandler && deadline.finish()) {
      runner.endWithoutHandler(job);
    }
    return needsHandler;
  }

  private void handle(Decoded<?> decoded, Deadline deadline) {
    AttemptContext ctx = new AttemptContext(env, job, deadline);
    context = ctx;
    if (deadline.expired()) {
      return; // the timeout came before there was a context to revoke
    }
    Throwable failure = null;
    try {
      if (job.stepsHash() != null) {
        ctx.calls().resume();
      }
      Tracing.run(env.settings(), decoded, ctx);
    } catch (Throwable e) {
      failure = e;
    }
    if (!deadline.finish()) {
      close(ctx.transaction());
      return;
    }
    Thread.interrupted(); // on a virtual thread, the flag would close the connection's socket
    env.meters().handlerEnded(began);
    Outcome.Done done = runner.done(job, ctx.seal());
    failure = ctx.poison() != null ? ctx.poison() : failure;
    HandlerTransaction transaction = ctx.transaction();
    if (failure != null) {
      fail(failure, transaction);
    } else if (transaction == null) {
      runner.commit(job, done, began);
    } else {
      commitOwn(transaction, done);
    }
  }

  private void commitOwn(HandlerTransaction transaction, Outcome.Done done) {
    long commitBegan = System.nanoTime();
    Result result;
    try {
      result = transaction.commit(done);
    } catch (Throwable e) {
      fail(e, transaction);
      return;
    }
    transaction.close();
    env.meters().commitEnded(commitBegan);
    runner.succeeded(job, result);
  }

  private void fail(Throwable failure, @Nullable HandlerTransaction transaction) {
    close(transaction);
    runner.failed(job, failure, began, transaction != null && transaction.lost());
  }

  private static void close(@Nullable HandlerTransaction transaction) {
    if (transaction != null) {
      transaction.close();
    }
  }

  @Override
  public void timedOut(StackTraceElement[] where) {
    AttemptContext ctx = context;
    Throwable failure = ctx == null ? null : ctx.poison();
    if (ctx != null) {
      ctx.revoke();
    }
    if (failure == null) {
      failure =
          new TimeoutException(
              "the attempt took longer than handlerTimeout ("
                  + env.settings().registration().handlerTimeout()
                  + ")");
      failure.setStackTrace(where);
    }
    env.meters().handlerEnded(began);
    runner.failed(job, failure, began, false);
  }

  @Override
  public boolean abandoned() {
    return job.abandoned();
  }

  @Override
  public void abandon() {
    runner.end(job, Job.Ending.ABANDONED);
  }
}
