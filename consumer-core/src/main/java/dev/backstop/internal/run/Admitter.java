package dev.backstop.internal.run;

import dev.backstop.internal.common.Environment;
import dev.backstop.spi.ConsumerStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decodes a batch and asks the store about it in one statement. A decoder that hangs costs the
 * batch two seconds: what is left stays unprepared, to be decoded within its own attempt.
 */
public final class Admitter {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int CHUNK = 500;

  private final Environment env;
  private final Workers decoders;

  /** Starts the decoding threads on demand. */
  public Admitter(Environment env) {
    this.env = env;
    this.decoders =
        new Workers(
            env.threads(),
            "decoder",
            Math.max(2, Runtime.getRuntime().availableProcessors()),
            PATIENCE,
            () -> true,
            true);
  }

  /** Prepares the jobs, and gives those of the keys that have a key row. Waits out an outage. */
  public Set<UUID> admit(List<? extends Job> jobs, Collection<UUID> keyHashes)
      throws InterruptedException {
    decode(jobs);
    List<UUID> inboxHashes = new ArrayList<>(jobs.size());
    for (Job job : jobs) {
      if (job.claim != null) {
        inboxHashes.add(job.claim.hash());
      }
    }
    if (inboxHashes.isEmpty() && keyHashes.isEmpty()) {
      return Set.of();
    }
    ConsumerStore.Admission admission =
        env.storeHealth().insist(() -> env.store().admit(inboxHashes, keyHashes));
    for (Job job : jobs) {
      job.admit(admission);
    }
    return admission.heldKeys();
  }

  /** The decoding threads. */
  public Workers workers() {
    return decoders;
  }

  private void decode(List<? extends Job> jobs) throws InterruptedException {
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0; from < jobs.size(); from += CHUNK) {
      Chunk chunk = new Chunk(jobs.subList(from, Math.min(jobs.size(), from + CHUNK)));
      chunks.add(chunk);
      decoders.submit(chunk, false);
    }
    for (Chunk chunk : chunks) {
      chunk.over.await();
      int decoded = chunk.decoded.get();
      for (int i = 0; i < decoded; i++) {
        chunk.results[i].applyTo(chunk.jobs.get(i));
      }
    }
  }

  private final class Chunk implements Task {
    final List<? extends Job> jobs;
    final Preparation[] results;
    final AtomicInteger decoded = new AtomicInteger();
    final CountDownLatch over = new CountDownLatch(1);

    Chunk(List<? extends Job> jobs) {
      this.jobs = jobs;
      this.results = new Preparation[jobs.size()];
    }

    @Override
    public void run(Deadline deadline) {
      for (int i = 0; i < results.length; i++) {
        Preparation result = Preparation.of(env, jobs.get(i));
        if (!deadline.restart()) {
          return;
        }
        results[i] = result;
        decoded.lazySet(i + 1);
      }
      over.countDown();
    }

    @Override
    public void timedOut(StackTraceElement[] where) {
      over.countDown();
    }

    @Override
    public boolean abandoned() {
      return false;
    }

    @Override
    public void abandon() {
      over.countDown();
    }
  }
}
