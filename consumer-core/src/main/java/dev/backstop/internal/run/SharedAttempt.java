package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.policy.Causes;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchEndings;
import dev.backstop.internal.rules.Setback;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.OpenTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.OwnTransactionException;
import dev.backstop.spi.Result;
import dev.backstop.spi.SharedTransaction;
import dev.backstop.spi.TransactionOpener;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One shared transaction, in which the handler runs on a batch's messages one after another. Only
 * its commit counts. Whatever else happens to a message here may be another's doing, so it is
 * rolled back and the message has an ordinary attempt.
 */
final class SharedAttempt implements BatchMode.Run {
  private final Sharing sharing;
  private final Attempt.Factory attempts;
  private final NanoClock clock;
  private final Runner runner;
  private final Batch<Job> batch;
  private final List<Job> jobs;
  private final BatchEndings<Job> endings;
  private final NoCalls place = new NoCalls();
  private volatile @Nullable SharedTransaction transaction;
  private volatile @Nullable AttemptWrites<?> running;
  private volatile int started;
  private long began;
  private boolean cutShort;

  SharedAttempt(Sharing sharing, Runner runner, Batch<Job> batch) {
    this.sharing = sharing;
    this.attempts = sharing.attempts();
    this.clock = attempts.contexts().clock();
    this.runner = runner;
    this.batch = batch;
    this.jobs = batch.handled();
    this.endings = new BatchEndings<>(batch, job -> null, new BatchSteps(runner));
  }

  @Override
  public void run(Deadline deadline) {
    Map<Job, Admission> copies = Map.of();
    Throwable failure = null;
    try {
      if (sharing.pace.expectsCopies(clock.now())) {
        copies = attempts.admitter().lookUpAgain(jobs);
      }
      if (copies.isEmpty()) {
        runHandlers(deadline);
      }
    } catch (Throwable e) {
      failure = e;
    }
    Thread.interrupted(); // on a virtual thread, the flag would close the connection's socket
    if (!deadline.finish()) {
      close();
    } else if (!copies.isEmpty()) {
      copies.forEach((job, admission) -> job.admission = admission);
      runner.together(() -> endings.runAgain(batch.kind().split()));
    } else if (failure != null) {
      rollBack(failure);
    } else {
      commit();
    }
  }

  @Override
  public void timedOut(StackTraceElement[] where) {
    AttemptWrites<?> writes = running;
    if (writes != null) {
      writes.revoke();
      writes.queuedBytes().close();
    }
    SharedTransaction open = transaction;
    if (open != null) {
      open.lent().abort();
    }
    runAgain(Setback.FAILURE);
  }

  private void runHandlers(Deadline deadline) throws Throwable {
    if (jobs.isEmpty()) {
      new AttemptWrites<>(attempts.contexts(), this::opened, deadline).transactionToCommit();
    }
    Set<UUID> keys = new HashSet<>();
    for (Job job : jobs) {
      boolean repeatsKey = !keys.add(job.message().keyHash());
      if (started > 0 && !mayFollow(job, repeatsKey, deadline)) {
        return;
      }
      handle(job, deadline);
    }
  }

  /** Ends the message before this one, unless the transaction is to commit now anyway. */
  private boolean mayFollow(Job job, boolean repeatsKey, Deadline deadline) throws Exception {
    if (!sharing.pace.goesOnAfter(clock.now() - began)
        || attempts.abandons(job)
        || !deadline.restart()) {
      return false;
    }
    cutShort = !requireNonNull(transaction).endMessage(repeatsKey);
    return !cutShort;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // one thread writes it
  private void handle(Job job, Deadline deadline) throws Throwable {
    AttemptWrites<SharedTransaction> writes =
        new AttemptWrites<>(attempts.contexts(), this::opened, deadline);
    AttemptContext ctx = new AttemptContext(attempts.contexts(), job.turn(), writes, place);
    Decoded<?> decoded = requireNonNull(job.decoded);
    running = writes;
    started++;
    // Opened first, since a handler that knew of no locks might wait for memory.
    OpenTransaction lent = writes.transactionToCommit().lent();
    if (!deadline.restart()) {
      throw new TimeoutException(); // it came before there was a context to revoke
    }
    long handlerBegan = clock.now();
    job.began = handlerBegan;
    try {
      attempts.tracing().run(decoded.message(), ctx.attempt(), () -> ctx.runHandler(decoded));
    } finally {
      Thread.interrupted();
      attempts.meters().handlerTook(clock.now() - handlerBegan);
      writes.seal().forEach(lent::queue);
      writes.queuedBytes().close();
    }
    job.published = writes.hasPublished();
    Throwable caught = ctx.poison() != null ? ctx.poison() : writes.poison();
    if (caught != null || place.called) {
      throw caught != null ? caught : new OwnCallException();
    }
  }

  private SharedTransaction opened(
      ConsumerStore store, @Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    SharedTransaction open = transaction;
    if (open == null) {
      open = store.beginShared(opener, patience);
      transaction = open;
      began = clock.now();
    }
    return open;
  }

  private void commit() {
    long commitBegan = clock.now();
    runner.together(() -> endings.keepFirst(started));
    Map<Job, Outcome.Done> outcomes = endings.outcomes();
    List<Result> results;
    try {
      results = requireNonNull(transaction).commitAll(List.copyOf(outcomes.values()));
    } catch (Throwable e) {
      rollBack(e);
      return;
    }
    close();
    attempts.meters().commitTook(clock.now() - commitBegan);
    if (results.stream().allMatch(Result.RECORDED::equals)) {
      sharing.committed(started, commitBegan - began, cutShort);
    } else {
      sharing.rolledBack(Setback.DUPLICATE, started);
    }
    runner.together(() -> endings.answered(outcomes, results));
  }

  private void rollBack(Throwable failure) {
    Setback setback = setbackOf(failure);
    close();
    runAgain(setback);
  }

  private Setback setbackOf(Throwable failure) {
    SharedTransaction open = transaction;
    if (place.called) {
      return Setback.CALL;
    } else if (Causes.find(failure, OwnTransactionException.class).isPresent()) {
      return Setback.OWN_TRANSACTION;
    }
    return open != null && open.metLockConflict(failure) ? Setback.LOCK_CONFLICT : Setback.FAILURE;
  }

  private void runAgain(Setback setback) {
    // Even if no handler has started, one message must meet the failure in an ordinary attempt.
    int blamed = Math.max(1, started);
    sharing.rolledBack(setback, blamed);
    runner.together(
        () -> {
          endings.keepFirst(blamed);
          endings.isolateLast();
        });
  }

  private void close() {
    SharedTransaction open = transaction;
    if (open != null) {
      open.lent().close();
    }
  }

  /** A call would hold the other messages' locks, and could not be rolled back with them. */
  private static final class NoCalls implements Place {
    volatile boolean called;

    @Override
    public void beforeCall() {
      called = true;
      throw new OwnCallException();
    }
  }
}
