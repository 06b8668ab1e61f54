package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.BatchEndings;
import dev.backstop.internal.rules.BatchKind;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.rules.Split;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.Write;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One run of a batch handler on several messages, from its start to their commit or their next
 * step.
 */
public final class BatchAttempt implements BatchMode.Run {
  private final Factory factory;
  private final Attempt.Factory attempts;
  private final NanoClock clock;

  private final Batch<Job> batch;
  private final BatchContexts contexts;
  private final BatchEndings<Job> endings;

  private final long began;

  /** What all of a consumer's batches use. */
  public record Factory(
      Settings.Batching<?> batching,
      Duration fillFor,
      Attempt.Factory attempts,
      FailureReader failures,
      DistributionSummary sizes,
      Counter splits)
      implements BatchMode {
    // Lets the keys of one lease or one split arrive. Those have waited before, and wait for no
    // others.
    private static final Duration GATHER = Duration.ofMillis(10);

    /** Registers the meters of batches. New messages wait for others for {@code fillFor}. */
    public Factory(
        Settings.Batching<?> batching,
        Duration fillFor,
        Attempt.Factory attempts,
        FailureReader failures) {
      this(
          batching,
          fillFor,
          attempts,
          failures,
          attempts.meters().summary("backstop.batch.size"),
          attempts.meters().counter("backstop.batch.splits"));
    }

    @Override
    public int maxSize(BatchKind kind) {
      return batching.maxSize();
    }

    @Override
    public Duration maxWait(BatchKind kind) {
      return kind.parked() || kind.split() != null ? GATHER : fillFor;
    }

    @Override
    public void runsAlone() {
      sizes.record(1);
    }

    @Override
    public Run attemptOf(Batch<Job> batch, Runner runner, Deadline deadline) {
      return new BatchAttempt(this, runner, batch, deadline);
    }
  }

  private BatchAttempt(Factory factory, Runner runner, Batch<Job> batch, Deadline deadline) {
    this.factory = factory;
    this.attempts = factory.attempts();
    this.clock = attempts.contexts().clock();

    this.batch = batch;
    this.contexts = new BatchContexts(batch, attempts.contexts(), deadline);
    this.endings = new BatchEndings<>(batch, contexts::failureOf, new BatchSteps(runner));

    this.began = clock.now();
    contexts.handled().forEach(job -> job.began = began);
  }

  @Override
  public void run(Deadline deadline) {
    Map<Job, Admission> copies = Map.of();
    Throwable thrown = null;
    try {
      copies = attempts.admitter().lookUpAgain(contexts.handled());
      if (copies.isEmpty() && !contexts.handled().isEmpty() && deadline.restart()) {
        runHandler();
      }
    } catch (Throwable e) {
      thrown = e;
    }
    if (!deadline.finish()) {
      contexts.writes.close();
      return;
    }
    Thread.interrupted(); // on a virtual thread, the flag would close the connection's socket
    List<Write> writes = contexts.writes.seal();
    if (!copies.isEmpty()) {
      copies.forEach((job, admission) -> job.admission = admission);
      endings.runAgain(batch.kind().split());
      return;
    }
    contexts.noteResults();
    Throwable failure = contexts.poison() != null ? contexts.poison() : thrown;
    Job firstFailed = contexts.firstFailed().orElse(null);
    Job caller = contexts.caller();
    if (caller != null) {
      close();
      isolate(caller);
    } else if (firstFailed != null && contexts.writes.isBeyondUse()) {
      failedAfter(firstFailed);
    } else if (failure != null) {
      failed(failure, close());
    } else {
      commitOrLeaveOut(writes);
    }
  }

  @Override
  public void timedOut(StackTraceElement[] where) {
    contexts.writes.revoke();
    contexts.writes.queuedBytes().close();
    contexts.noteResults();
    contexts.forgetFailures(); // cutting the connection may have caused some
    failed(attempts.timeout(where), false);
  }

  private void runHandler() throws Throwable {
    int size = contexts.handled().size();
    factory.sizes().record(size);
    try {
      attempts.tracing().runBatch(size, () -> contexts.run(factory.batching().handler()));
    } finally {
      attempts.meters().handlerTook(clock.now() - began);
    }
  }

  private void commitOrLeaveOut(List<Write> all) {
    Map<Job, Outcome.Done> outcomes = endings.outcomes();
    Optional<List<Write>> writes =
        outcomes.keySet().containsAll(contexts.handled())
            ? Optional.of(all)
            : contexts.writesOf(outcomes.keySet(), all);
    if (writes.isPresent() && !outcomes.isEmpty()) {
      commit(outcomes, writes.get());
    } else {
      close();
      endings.runAgain(split(true));
    }
  }

  private void commit(Map<Job, Outcome.Done> outcomes, List<Write> writes) {
    long commitBegan = clock.now();
    List<Result> results;
    try {
      results =
          contexts.writes.transactionToCommit().commitAll(List.copyOf(outcomes.values()), writes);
    } catch (Throwable e) {
      failed(e, close());
      return;
    }
    close();
    attempts.meters().commitTook(clock.now() - commitBegan);
    endings.answered(outcomes, results);
  }

  /** Once a statement has failed or the connection is gone, every later message fails with it. */
  private void failedAfter(Job first) {
    Throwable failure = requireNonNull(contexts.failureOf(first));
    if (close()) {
      contexts.forgetFailures();
      failed(failure, true);
    } else {
      isolate(first);
    }
  }

  /**
   * What the handler said of the others does not count, since it could not go on as it meant to.
   */
  private void isolate(Job job) {
    contexts.forgetFailures();
    // Where it is the very first, the handler probably does the same with each.
    endings.isolate(job, job.equals(contexts.handled().get(0)) ? Split.ALONE : split(true));
  }

  private void failed(Throwable failure, boolean connectionLost) {
    if (contexts.explain(failure)) {
      endings.runAgain(split(true));
      return;
    }
    boolean hasWaited =
        contexts.handled().stream().anyMatch(job -> !job.message().history().waited().isZero());
    Optional<FailedAttempt> outage =
        factory.failures().readOutage(failure, connectionLost, began, hasWaited);
    if (outage.isPresent()) {
      endings.waitOut(outage.get());
    } else {
      factory.splits().increment();
      endings.runAgain(split(false));
    }
  }

  private Split split(boolean explained) {
    return Split.after(
        batch.kind().split(), Math.max(1, contexts.handled().size()), contexts.hash, explained);
  }

  /** Says whether the connection had been lost. */
  private boolean close() {
    contexts.writes.queuedBytes().close();
    return contexts.writes.close();
  }
}
