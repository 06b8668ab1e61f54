package dev.backstop.internal.run;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.common.Threads;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.IdentityRules;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.internal.workers.Gate;
import dev.backstop.internal.workers.Task;
import dev.backstop.internal.workers.Workers;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.InboxRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decodes many messages and asks the store about them in one statement. A decoder that hangs costs
 * them two seconds: what is left stays undecoded, to be decoded within its own attempt.
 */
public final class Admitter {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int CHUNK = 500;

  private final Decoding<?> decoding;
  private final ConsumerStore store;
  private final StoreHealth storeHealth;
  private final Workers decoders;
  private final ReprocessAdmitter reprocessing;

  /** Its decoding threads start on demand. */
  public Admitter(
      Decoding<?> decoding,
      ConsumerStore store,
      StoreHealth storeHealth,
      Threads threads,
      NanoClock clock) {
    this.decoding = decoding;
    this.store = store;
    this.storeHealth = storeHealth;
    this.reprocessing = new ReprocessAdmitter(store.replays());
    int size = Math.max(2, Runtime.getRuntime().availableProcessors());
    this.decoders = new Workers(threads, "decoder", size, PATIENCE, Gate.OPEN, true, clock);
  }

  /** Admits the jobs, and gives those of the keys that have a key row. Waits out an outage. */
  public Set<UUID> admit(List<? extends Job> all, Collection<UUID> keyHashes)
      throws InterruptedException {
    decode(all);
    List<? extends Job> jobs = all;
    if (all.stream().anyMatch(ReprocessAdmitter::takes)) {
      storeHealth
          .insist(() -> reprocessing.admit(all))
          .forEach((job, admission) -> job.admission = admission);
      jobs = all.stream().filter(job -> !ReprocessAdmitter.takes(job)).toList();
    }
    List<UUID> hashes = new ArrayList<>(2 * jobs.size());
    for (Job job : jobs) {
      if (job.admission instanceof Admission.Ready ready) {
        IdentityRules.addHashesToLookUp(job.message(), ready.claim(), hashes);
      }
    }
    if (hashes.isEmpty() && keyHashes.isEmpty()) {
      return Set.of();
    }
    ConsumerStore.Lookup stored = storeHealth.insist(() -> store.lookUp(hashes, keyHashes));
    for (Job job : jobs) {
      if (job.admission instanceof Admission.Ready ready) {
        job.admission = IdentityRules.admit(job.message(), ready, stored);
      }
    }
    return stored.heldKeys();
  }

  /** The decoding threads. */
  public Workers workers() {
    return decoders;
  }

  /** Decodes and looks up one message on this thread, throwing what the store throws. */
  Decoding.Finding admitAlone(Inbound message, Deadline deadline) {
    Decoding.Finding finding = decoding.decode(message);
    if (message instanceof Inbound.Reprocessed again && deadline.restart()) {
      return new Decoding.Finding(
          finding.decoded(), reprocessing.admitAtItsTurn(again, finding.admission()));
    }
    if (!(finding.admission() instanceof Admission.Ready ready) || !deadline.restart()) {
      return finding;
    }
    List<UUID> hashes = new ArrayList<>();
    IdentityRules.addHashesToLookUp(message, ready.claim(), hashes);
    return new Decoding.Finding(
        finding.decoded(), IdentityRules.admit(message, ready, store.lookUp(hashes, List.of())));
  }

  /**
   * Asks the inbox again about jobs that are ready, since a copy may have finished while they
   * waited. Gives the new admissions of those that are not ready any more. Throws what the store
   * throws.
   */
  Map<Job, Admission> lookUpAgain(List<Job> ready) {
    // Without an idempotency key, only a rebalance makes a copy. A redrive's are left to the
    // commit.
    List<Job> keyed =
        ready.stream()
            .filter(job -> !(job.message() instanceof Inbound.Redriven))
            .filter(job -> !claimOf(job).hash().equals(job.message().originHash()))
            .toList();
    if (keyed.isEmpty()) {
      return Map.of();
    }
    ConsumerStore.Lookup stored =
        store.lookUp(keyed.stream().map(job -> claimOf(job).hash()).toList(), List.of());
    Map<Job, Admission> changed = new HashMap<>();
    for (Job job : keyed) {
      InboxRow row = stored.inbox().get(claimOf(job).hash());
      if (row != null) {
        changed.put(
            job, IdentityRules.afterLosing(job.turn(), row.against(claimOf(job).digests())));
      }
    }
    return changed;
  }

  private static Claim claimOf(Job job) {
    return ((Admission.Ready) job.admission).claim();
  }

  /** Only decodes. Those behind one whose decoder hangs may stay undecoded. */
  public void decode(List<? extends Job> jobs) throws InterruptedException {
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
        chunk.findings[i].applyTo(chunk.jobs.get(i));
      }
    }
  }

  private final class Chunk implements Task {
    final List<? extends Job> jobs;
    final Decoding.Finding[] findings;
    final AtomicInteger decoded = new AtomicInteger();
    final CountDownLatch over = new CountDownLatch(1);

    Chunk(List<? extends Job> jobs) {
      this.jobs = jobs;
      this.findings = new Decoding.Finding[jobs.size()];
    }

    @Override
    public void run(Deadline deadline) {
      for (int i = 0; i < findings.length; i++) {
        Decoding.Finding finding = decoding.decode(jobs.get(i).message());
        if (!deadline.restart()) {
          return;
        }
        findings[i] = finding;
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
