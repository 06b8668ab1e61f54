package dev.backstop.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backstop.BatchHandler;
import dev.backstop.Message;
import dev.backstop.internal.policy.Causes;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Batch;
import dev.backstop.internal.rules.Split;
import dev.backstop.internal.rules.Turn;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The contexts of one batch's attempt: one for each message that the handler gets, and one for all.
 */
final class BatchContexts {
  final AttemptWrites<HandlerTransaction> writes;
  final UUID hash;

  private final List<Job> handled;
  private final Map<Job, AttemptContext> byJob = new HashMap<>();
  private final Map<Write, Job> writers = Collections.synchronizedMap(new IdentityHashMap<>());
  private final Map<Job, Throwable> failures = new HashMap<>();
  private final AtomicReference<@Nullable Job> caller = new AtomicReference<>();
  private final AttemptContext whole;
  private volatile boolean wroteForAll;

  BatchContexts(Batch<Job> batch, AttemptContext.Factory factory, Deadline deadline) {
    this.writes = new AttemptWrites<>(factory, ConsumerStore::beginBatch, deadline);
    for (List<Batch.Entry<Job>> ofKey : batch.keys()) {
      for (Batch.Entry<Job> entry : ofKey) {
        if (entry instanceof Batch.Entry.Handled) {
          Job job = entry.member();

          byJob.put(job, new AttemptContext(factory, job.turn(), writes, new Member(job)));
        }
      }
    }
    this.handled = byJob.keySet().stream().sorted(Comparator.comparingLong(Job::position)).toList();
    this.hash = Hashes.batch(byJob.values().stream().map(AttemptContext::effectsHash).toList());
    Inbound any = batch.keys().iterator().next().get(0).member().message();
    Admission identity = new Admission.Ready(Claim.byOrigin(hash), hash, false);
    this.whole =
        new AttemptContext(
            factory, new Turn(any, identity, false), writes, new Whole(batch.kind().split()));
  }

  /** The jobs that the handler gets, in the order in which they came. */
  List<Job> handled() {
    return handled;
  }

  @SuppressWarnings("unchecked") // One consumer's decoder made every message for this handler.
  <T> void run(BatchHandler<T> handler) throws Exception {
    List<Message<T>> messages = new ArrayList<>(handled.size());
    Map<Message<T>, AttemptContext> byMessage = new HashMap<>();
    for (Job job : handled) {
      Message<T> message = (Message<T>) requireNonNull(job.decoded).message();
      messages.add(message);
      byMessage.put(message, byJob.get(job));
    }
    writes.openForFramework();
    handler.handle(messages, new BatchView<>(whole, byMessage));
  }

  /**
   * Notes each job's calls and failure, once: a handler that has timed out may still be running.
   */
  void noteResults() {
    CallsMade forAll = whole.callsMade();
    byJob.forEach(
        (job, context) -> {
          job.calls =
              job.calls.and(new CallsMade(context.effectsHash(), forAll.succeeded(), forAll.any()));
          job.published = writes.hasPublished();
          Throwable failure = context.poison();
          if (failure != null) {
            failures.put(job, failure);
          }
        });
  }

  /** What has failed the whole batch, even if the handler swallowed it. */
  @Nullable Throwable poison() {
    return writes.poison() != null ? writes.poison() : whole.poison();
  }

  /** What has failed this job alone. */
  @Nullable Throwable failureOf(Job job) {
    return failures.get(job);
  }

  /** The first job that was to make a call of its own. */
  @Nullable Job caller() {
    return caller.get();
  }

  /** The first job in the list that has failed by itself. */
  Optional<Job> firstFailed() {
    return handled.stream().filter(failures::containsKey).findFirst();
  }

  /** For failures that may only be the batch's, which a handler cannot tell. */
  void forgetFailures() {
    failures.clear();
  }

  /** Whether the handler threw only because some message had failed. */
  boolean explain(Throwable thrown) {
    List<Throwable> chain = Causes.chain(thrown);
    return failures.values().stream().anyMatch(chain::contains);
  }

  /** The writes of these jobs alone. Empty if they cannot be told from those of the others. */
  Optional<List<Write>> writesOf(Set<Job> jobs, List<Write> all) {
    return wroteForAll || writes.transaction() != null
        ? Optional.empty()
        : Optional.of(all.stream().filter(write -> jobs.contains(writers.get(write))).toList());
  }

  private final class Member implements Place {
    private final Job job;

    Member(Job job) {
      this.job = job;
    }

    @Override
    public void wrote(Write write) {
      writers.put(write, job);
    }

    @Override
    public void beforeCall() {
      caller.compareAndSet(null, job);
      throw new OwnCallException();
    }
  }

  private final class Whole implements Place {
    private final @Nullable Split split;

    Whole(@Nullable Split split) {
      this.split = split;
    }

    @Override
    public void wrote(Write write) {
      wroteForAll = true;
    }

    @Override
    public UUID failureHash(UUID effectsHash) {
      return split == null ? effectsHash : split.failureHashOf(effectsHash);
    }
  }
}
