package dev.backstop.internal.effects;

import dev.backstop.internal.policy.InDoubtException;
import dev.backstop.internal.policy.WaitException;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Journal;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One consumer's journal, and the steps that this instance has begun but not yet settled in it. */
final class Steps {
  private static final Logger log = LoggerFactory.getLogger(Steps.class);
  private static final Duration STORE_RETRY = Duration.ofMillis(200);
  private static final Duration LONGEST_LOOK_AWAY = Duration.ofSeconds(5);

  private final Journal journal;
  private final StepLookups lookups;
  private final Map<UUID, Journal.Intent> running = new HashMap<>();
  private final Set<UUID> awaitingStore = ConcurrentHashMap.newKeySet();
  private final CountDownLatch closed = new CountDownLatch(1);

  Steps(Journal journal, StepLookups lookups) {
    this.journal = journal;
    this.lookups = lookups;
  }

  List<Journal.Step> of(UUID inboxHash) {
    return journal.steps(inboxHash);
  }

  /** Commits an intent. If the answer is lost, asking again finds it by its nonce. */
  Journal.Step intend(Journal.Intent intent, UUID originHash, Duration deadline) {
    try {
      return journal.intend(intent, originHash, deadline);
    } catch (StoreUnavailableException e) {
      return journal.intend(intent, originHash, deadline);
    }
  }

  /** Whether a result can no longer be expected for this open intent. */
  boolean isInDoubt(Journal.Step step) {
    return step.untilDeadline().isNegative() && !awaitingStore.contains(step.nonce());
  }

  /** Asks the receiver about a step in doubt. If it happened, records and gives its result. */
  Optional<byte[]> lookUp(Caller caller, Journal.Intent intent) throws InterruptedException {
    return lookups.find(caller, intent).filter(result -> journal.record(intent, result));
  }

  /** What another run's open intent means for this attempt. */
  RuntimeException unsettled(Journal.Step step) {
    if (isInDoubt(step)) {
      return new InDoubtException(
          "step '%s' may or may not have happened: %s began it and recorded no result"
              .formatted(step.name(), step.instance()),
          null);
    }
    return awaitDeadline(
        "step '%s' is running on %s".formatted(step.name(), step.instance()), step.untilDeadline());
  }

  /** Parks the message until about the deadline, looking earlier if that is far off. */
  static WaitException awaitDeadline(String reason, Duration left) {
    long millis = Math.max(0, Math.min(left.toMillis(), LONGEST_LOOK_AWAY.toMillis()));
    return new WaitException(
        reason, Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(100, 600)));
  }

  /** Notes an intent that one of {@link #record}, {@link #clear} and {@link #abandon} will end. */
  synchronized void began(Journal.Intent intent) {
    running.put(intent.nonce(), intent);
  }

  void record(Journal.Intent intent, byte @Nullable [] result, CountDownLatch tried) {
    persist(
        intent,
        tried,
        () -> {
          if (!journal.record(intent, result)) {
            log.error(
                "Step '{}' (key {}) happened after it was resolved as not happened, and has run"
                    + " again. Check the dependency for a duplicate",
                intent.step(),
                keyOf(intent));
          }
        });
  }

  void clear(Journal.Intent intent, CountDownLatch tried) {
    persist(intent, tried, () -> journal.clear(intent));
  }

  void abandon(Journal.Intent intent, CountDownLatch tried) {
    persist(intent, tried, () -> journal.abandon(intent));
  }

  /** Waits a while for the running steps, then stops trying to settle them. */
  synchronized void close(Duration patience) {
    long end = System.nanoTime() + patience.toNanos();
    try {
      while (!running.isEmpty() && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    closed.countDown();
    for (Journal.Intent intent : running.values()) {
      log.warn(
          "Stopping with no recorded outcome of step '{}' (key {}); it may be in doubt",
          intent.step(),
          keyOf(intent));
    }
  }

  /** Keeps trying through an outage, on the call's thread. The handler waits for one try only. */
  private void persist(Journal.Intent intent, CountDownLatch tried, Runnable change) {
    try {
      do {
        try {
          change.run();
          return;
        } catch (StoreUnavailableException | StoreBusyException e) {
          awaitingStore.add(intent.nonce());
          tried.countDown();
        }
      } while (!closed.await(STORE_RETRY.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException | RuntimeException e) {
      log.error(
          "The outcome of step '{}' (key {}) could not be recorded; it will be in doubt",
          intent.step(),
          keyOf(intent),
          e);
    } finally {
      ended(intent);
      tried.countDown();
    }
  }

  private synchronized void ended(Journal.Intent intent) {
    awaitingStore.remove(intent.nonce());
    running.remove(intent.nonce());
    notifyAll();
  }

  private static UUID keyOf(Journal.Intent intent) {
    return Hashes.step(intent.inboxHash(), intent.step());
  }
}
