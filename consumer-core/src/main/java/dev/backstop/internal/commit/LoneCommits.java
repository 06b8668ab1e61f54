package dev.backstop.internal.commit;

import dev.backstop.BackstopException;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreRefusedException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.WriteFailedException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Commits outcomes one to a transaction, where a failure shows who is to blame. Thread-safe. */
final class LoneCommits {
  /** Beyond so many outages in a row, what was being committed may be their cause. */
  static final int MAX_OUTAGES = 2;

  // Long enough for someone to give back a right that was taken by mistake.
  private static final Duration LONGEST_REFUSAL = Duration.ofMinutes(5);
  private static final Duration BLOCKED_DELAY = Duration.ofMillis(200);
  private static final Duration SLOW = Duration.ofSeconds(1);

  private final CommitTries tries;
  private final NanoClock clock;
  private final Set<Lone> writing = ConcurrentHashMap.newKeySet();

  LoneCommits(CommitTries tries, NanoClock clock) {
    this.tries = tries;
    this.clock = clock;
  }

  /** Tries on those threads until the outcome has committed or its writes are refused. */
  void start(Pending pending, SideThreads threads) {
    threads.run(new Lone(pending, threads));
  }

  /** Whether one message's writes have been running for long. */
  boolean anySlow() {
    return writing.stream().anyMatch(lone -> clock.since(lone.began).compareTo(SLOW) > 0);
  }

  private final class Lone implements Loops.Round {
    private final Pending pending;
    private final SideThreads threads;
    private volatile long began;
    private int outages;
    private @Nullable Long refusedAt;

    Lone(Pending pending, SideThreads threads) {
      this.pending = pending;
      this.threads = threads;
    }

    @Override
    public void run() throws InterruptedException {
      began = clock.now();
      if (!pending.writes().isEmpty()) {
        writing.add(this);
      }
      try {
        tries.alone(pending);
      } catch (StoreUnavailableException | StoreBusyException | WriteFailedException e) {
        failed(e);
      } finally {
        writing.remove(this);
      }
    }

    private void failed(RuntimeException failure) {
      outages += failure instanceof StoreUnavailableException ? 1 : 0;
      boolean blamed = failure instanceof WriteFailedException || outages >= MAX_OUTAGES;
      if (blamed && !pending.writes().isEmpty()) {
        pending.refused(failure);
        return;
      }
      // Backstop's own statement, or its own write: no message is to blame, and nothing is stored.
      if (failure instanceof StoreRefusedException || failure instanceof WriteFailedException) {
        refusedAt = Objects.requireNonNullElseGet(refusedAt, clock::now);
        if (clock.since(refusedAt).compareTo(LONGEST_REFUSAL) >= 0) {
          throw new BackstopException(
              "The consumer stopped, since for %d minutes it could not record what became of a message. %s. Nothing is lost; mend that and start it again."
                  .formatted(
                      LONGEST_REFUSAL.toMinutes(),
                      failure instanceof StoreRefusedException
                          ? failure.getMessage()
                          : "PostgreSQL refuses its writes"),
              failure);
        }
      } else {
        refusedAt = null;
      }
      threads.runAfter(BLOCKED_DELAY.multipliedBy(1L << Math.min(outages, 7)), this);
    }
  }
}
