package dev.backstop.internal.commit;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Slowdown;
import dev.backstop.internal.common.Slowdowns;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.common.Threads;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.GroupResult;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.spi.WriteFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Commits outcomes in groups. A group that fails is halved on other threads until the one to blame
 * stands alone. One that is slow or blocked is timed there message by message, which finds the one
 * to take out in a single try. No handler runs again for either.
 */
public final class Committer {
  // Few enough that a group of them is short even behind a slow trigger.
  private static final int WRITES_AFTER_SLOW_GROUP = 8;
  // With more slow members than this, slowness is their shape's rule, which the pace deals with.
  private static final int MAX_SLOW_MEMBERS = 8;

  private final NanoClock clock;
  private final TurnTaking turns;
  private final CommitTries tries;
  private final LoneCommits lone;
  // Apart, so that plain successes never wait for a key row's lock.
  private final GroupQueue successes;
  private final GroupQueue others;
  // Apart, so that slow messages never keep a failed group from being split.
  private final SideThreads splitting;
  private final SideThreads slow;

  /** A committer that keeps what it is given until its threads run. */
  public Committer(
      ConsumerStore store,
      StoreHealth storeHealth,
      Meters meters,
      Threads threads,
      NanoClock clock) {
    this.clock = clock;
    this.turns = new TurnTaking(clock);
    this.tries = new CommitTries(store, storeHealth, turns, meters, clock);
    this.lone = new LoneCommits(tries, clock);
    this.successes = new GroupQueue(turns, clock);
    this.others = new GroupQueue(turns, clock);
    this.splitting = new SideThreads(threads, "commit-split");
    this.slow = new SideThreads(threads, "commit-slow");
  }

  /** Adds the committing threads to these loops, and returns them. */
  public Loops addThreadsTo(Loops loops) {
    loops.add("commit", () -> commitNext(successes, false));
    loops.add("commit-overflow", () -> commitNext(successes, true));
    loops.add("commit-parked", () -> commitNext(others, false));
    return loops;
  }

  /** Ends the threads that it started by itself. */
  public void close() {
    splitting.stop();
    slow.stop();
  }

  /** Has the slowdowns say when commits are slowed. */
  public void reportTo(Slowdowns slowdowns) {
    slowdowns.watch(
        Slowdown.TAKING_TURNS,
        () ->
            turns.active()
                ? "queued writes have waited for row locks, so groups take turns"
                : null);
    slowdowns.watch(
        Slowdown.SLOW_WRITES,
        () ->
            successes.pace.slowed() || others.pace.slowed() || lone.anySlow()
                ? "queued writes are slow or blocked, so they commit in small groups or alone"
                : null);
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
        GroupResult result = tries.together(group, false);
        if (result instanceof GroupResult.Contended) {
          queue.limit.contended(group.size(), clock.now());
        }
        follow(queue, group, result);
        return;
      } catch (StoreUnavailableException e) {
        // The store answers a heartbeat between two tries, so the group itself may be the cause.
        if (++outages < LoneCommits.MAX_OUTAGES) {
          continue;
        }
      } catch (StoreBusyException e) {
        queue.limit.contended(group.size(), clock.now());
      } catch (WriteFailedException e) {
        // Splitting finds out whose it is.
      }
      split(queue, group);
      return;
    }
  }

  private void follow(GroupQueue queue, List<Pending> group, GroupResult result) {
    if (result instanceof GroupResult.Committed committed) {
      queue.pace.measured(group, CommitTries.writesOf(group), committed.writing());
      return;
    }
    boolean tooSlow = result instanceof GroupResult.TooSlow;
    if (tooSlow) {
      queue.pace.cutShort(group, WRITES_AFTER_SLOW_GROUP);
    }
    if (group.size() == 1) {
      lone.start(group.get(0), tooSlow ? slow : splitting);
    } else {
      splitting.run(() -> timeEach(queue, group, 0));
    }
  }

  private void split(GroupQueue queue, List<Pending> group) {
    int half = (group.size() + 1) / 2;
    commitPart(queue, group.subList(0, half));
    commitPart(queue, group.subList(half, group.size()));
  }

  private void commitPart(GroupQueue queue, List<Pending> part) {
    if (part.size() == 1) {
      lone.start(part.get(0), splitting);
    } else if (!part.isEmpty()) {
      // A copy, or the part would keep its finished neighbours in memory.
      List<Pending> members = List.copyOf(part);
      splitting.run(
          () ->
              tryOrSplit(queue, members, false)
                  .ifPresent(result -> follow(queue, members, result)));
    }
  }

  private void timeEach(GroupQueue queue, List<Pending> group, int slowMembers)
      throws InterruptedException {
    GroupResult result = tryOrSplit(queue, group, true).orElse(null);
    if (result instanceof GroupResult.SlowMember member) {
      takeOut(queue, group, member.position(), slowMembers + 1);
    } else if (result instanceof GroupResult.TooMany tooMany) {
      queue.pace.measured(group, tooMany.writes(), tooMany.writing());
      queue.putBack(group);
    } else if (result != null && !(result instanceof GroupResult.Committed)) {
      split(queue, group);
    }
  }

  /** Those behind the slow one that have its statements may be slow too, and are timed next. */
  private void takeOut(GroupQueue queue, List<Pending> group, int position, int slowMembers) {
    Pending slowOne = group.get(position);
    lone.start(slowOne, slow);
    long shape = WritePace.shapeOf(slowOne);
    List<Pending> quick = new ArrayList<>(group.subList(0, position));
    List<Pending> alike = new ArrayList<>();
    for (Pending pending : group.subList(position + 1, group.size())) {
      (WritePace.shapeOf(pending) == shape ? alike : quick).add(pending);
    }
    if (slowMembers == MAX_SLOW_MEMBERS) {
      queue.pace.cutShort(List.of(slowOne), 1);
      quick.addAll(alike);
    } else if (!alike.isEmpty()) {
      splitting.run(() -> timeEach(queue, alike, slowMembers));
    }
    queue.putBack(quick);
  }

  /** Empty if the group failed, and has been split. */
  private Optional<GroupResult> tryOrSplit(GroupQueue queue, List<Pending> group, boolean oneByOne)
      throws InterruptedException {
    try {
      return Optional.of(tries.together(group, oneByOne));
    } catch (StoreUnavailableException | StoreBusyException | WriteFailedException e) {
      split(queue, group);
      return Optional.empty();
    }
  }
}
