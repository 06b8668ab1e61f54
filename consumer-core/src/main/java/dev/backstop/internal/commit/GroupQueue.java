package dev.backstop.internal.commit;

import dev.backstop.internal.common.NanoClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Outcomes that wait for a committer. A group is whatever has gathered: there is no timer. */
final class GroupQueue {
  // A second transaction in flight pays only when there is enough to fill it.
  private static final int OVERFLOW_AT = 200;
  // PostgreSQL keeps each version of a row that was written while some group waited for its turn,
  // and every update walks past them all. Smaller groups leave fewer.
  private static final int MAX_IN_TURN = 200;

  final GroupLimit limit = new GroupLimit();
  final WritePace pace;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition some = lock.newCondition();
  private final Condition many = lock.newCondition();
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private final TurnTaking turns;
  private final NanoClock clock;

  GroupQueue(TurnTaking turns, NanoClock clock) {
    this.turns = turns;
    this.clock = clock;
    this.pace = new WritePace(clock);
  }

  /** Takes back members of a group that did not commit, ahead of those who came later. */
  void putBack(List<Pending> members) {
    lock.lock();
    try {
      putFirst(members);
      some.signal();
    } finally {
      lock.unlock();
    }
  }

  void add(Pending pending) {
    lock.lock();
    try {
      waiting.add(pending);
      if (waiting.size() == 1) {
        some.signal();
      } else if (waiting.size() % OVERFLOW_AT == 0) {
        many.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** The next group, or an empty one after a second. */
  @SuppressWarnings("WaitNotInLoop") // the caller loops
  List<Pending> take(boolean overflow) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      if (!ready(overflow)) {
        (overflow ? many : some).await(1, TimeUnit.SECONDS);
      }
      return ready(overflow) ? nextGroup() : List.of();
    } finally {
      lock.unlock();
    }
  }

  private boolean ready(boolean overflow) {
    return overflow
        ? waiting.size() >= OVERFLOW_AT
            && limit.at(clock.now()) == GroupLimit.MAX
            && !turns.active()
        : !waiting.isEmpty();
  }

  /** Twins go to different groups, so that the inbox decides between them. */
  private List<Pending> nextGroup() {
    WritePace.Selection selection = pace.select(waiting);
    int places = Math.min(waiting.size(), limit.at(clock.now()));
    if (turns.active()) {
      places = Math.min(places, MAX_IN_TURN);
    }
    List<Pending> group = new ArrayList<>(places);
    List<Pending> passedOver = new ArrayList<>();
    Set<UUID> hashes = new HashSet<>(2 * places);
    int writes = 0;
    while (places > 0 && !waiting.isEmpty()) {
      Pending pending = waiting.remove();
      if (!selection.includes().test(pending)) {
        passedOver.add(pending);
        continue;
      }
      places--;
      writes += pending.writes().size();
      UUID hash = pending.inboxHash();
      if (writes > selection.maxWrites() && !group.isEmpty()) {
        pace.heldBack(pending);
        passedOver.add(pending);
        break;
      }
      (hash == null || hashes.add(hash) ? group : passedOver).add(pending);
    }
    putFirst(passedOver);
    return group;
  }

  private void putFirst(List<Pending> members) {
    for (int i = members.size() - 1; i >= 0; i--) {
      waiting.addFirst(members.get(i));
    }
  }
}
