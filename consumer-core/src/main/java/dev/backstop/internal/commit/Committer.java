package dev.backstop.internal.commit;

import dev.backstop.BackstopException;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreRefusedException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.WriteFailedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Commits outcomes in groups. A group that fails is halved on other threads until the one to blame
 * stands alone, and no handler runs again for that.
 */
public final class Committer {
  private static final int SPLITTERS = 3;
  private static final int MAX_OUTAGES = 2;
  // Long enough for someone to give back a right that was taken by mistake.
  private static final Duration LONGEST_REFUSAL = Duration.ofMinutes(5);
  private static final Duration BLOCKED_DELAY = Duration.ofMillis(200);

  private final ConsumerStore store;
  private final StoreHealth storeHealth;
  private final Meters meters;
  private final NanoClock clock;
  // Apart, so that plain successes never wait for a key row's lock.
  private final GroupQueue successes;
  private final GroupQueue others;
  private final DelayQueue<Part> parts = new DelayQueue<>();

  /** A committer that keeps what it is given until its threads run. */
  public Committer(ConsumerStore store, StoreHealth storeHealth, Meters meters, NanoClock clock) {
    this.store = store;
    this.storeHealth = storeHealth;
    this.meters = meters;
    this.clock = clock;
    this.successes = new GroupQueue(clock);
    this.others = new GroupQueue(clock);
  }

  /** Adds the committing threads to these loops, and returns them. */
  public Loops addThreadsTo(Loops loops) {
    loops.add("commit", () -> commitNext(successes, false));
    loops.add("commit-overflow", () -> commitNext(successes, true));
    loops.add("commit-parked", () -> commitNext(others, false));
    for (int i = 0; i < SPLITTERS; i++) {
      loops.add("commit-split-" + i, this::commitNextPart);
    }
    return loops;
  }

  /** Commits a success that needs only its inbox row. */
  public void submitSuccess(Pending pending) {
    successes.add(pending);
  }

  /** Commits an outcome that changes stored messages. */
  public void submit(Pending pending) {
    others.add(pending);
  }

  private void commitNext(GroupQueue queue, boolean overflow) throws InterruptedException {
    List<Pending> group = queue.take(overflow);
    int outages = 0;
    while (!group.isEmpty()) {
      try {
        commit(group, false);
        return;
      } catch (StoreUnavailableException e) {
        // The store answers a heartbeat between two tries, so the group itself may be the cause.
        if (++outages < MAX_OUTAGES) {
          continue;
        }
      } catch (StoreBusyException e) {
        queue.limit.contended(group.size(), clock.now());
      } catch (WriteFailedException e) {
        // Splitting finds out whose it is.
      }
      split(group);
      return;
    }
  }

  private void commitNextPart() throws InterruptedException {
    Part part = parts.poll(1, TimeUnit.SECONDS);
    if (part == null) {
      return;
    }
    boolean alone = part.members.size() == 1;
    try {
      commit(part.members, alone);
    } catch (StoreUnavailableException | StoreBusyException | WriteFailedException e) {
      if (alone) {
        failedAlone(part, e);
      } else {
        split(part.members);
      }
    }
  }

  private void failedAlone(Part part, RuntimeException failure) {
    Pending pending = part.members.get(0);
    int outages = part.outages + (failure instanceof StoreUnavailableException ? 1 : 0);
    boolean blamed = failure instanceof WriteFailedException || outages >= MAX_OUTAGES;
    if (blamed && pending.outcome() instanceof Outcome.Done done && !done.writes().isEmpty()) {
      pending.refused(failure);
      return;
    }
    Long refusedAt = null;
    // Backstop's own statement, or its own write: no message is to blame, and nothing is stored.
    if (failure instanceof StoreRefusedException || failure instanceof WriteFailedException) {
      refusedAt = Objects.requireNonNullElseGet(part.refusedAt, clock::now);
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
    }
    Duration delay = BLOCKED_DELAY.multipliedBy(1L << Math.min(outages, 7));
    parts.add(new Part(part.members, outages, refusedAt, delay));
  }

  private void commit(List<Pending> group, boolean alone) throws InterruptedException {
    storeHealth.awaitUp();
    List<Outcome> outcomes = new ArrayList<>(group.size());
    for (Pending pending : group) {
      outcomes.add(pending.outcome());
    }
    long began = clock.now();
    List<Result> results;
    try {
      results = store.commit(outcomes, alone);
    } catch (StoreUnavailableException e) {
      storeHealth.down(e);
      throw e;
    }
    meters.commitTook(clock.now() - began);
    for (int i = 0; i < group.size(); i++) {
      group.get(i).committed(results.get(i));
    }
  }

  private void split(List<Pending> group) {
    int half = (group.size() + 1) / 2;
    parts.add(new Part(group.subList(0, half), 0, null, Duration.ZERO));
    if (half < group.size()) {
      parts.add(new Part(group.subList(half, group.size()), 0, null, Duration.ZERO));
    }
  }

  private final class Part implements Delayed {
    final List<Pending> members;
    final int outages;
    final @Nullable Long refusedAt;
    private final long dueAt;

    Part(List<Pending> members, int outages, @Nullable Long refusedAt, Duration delay) {
      this.refusedAt = refusedAt;
      this.members = members;
      this.outages = outages;
      this.dueAt = clock.now() + delay.toNanos();
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(dueAt - clock.now(), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.signum(dueAt - ((Part) other).dueAt);
    }
  }
}
