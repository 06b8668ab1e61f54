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

  final GroupLimit limit = new GroupLimit();

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition some = lock.newCondition();
  private final Condition many = lock.newCondition();
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private final NanoClock clock;

  GroupQueue(NanoClock clock) {
    this.clock = clock;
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
        ? waiting.size() >= OVERFLOW_AT && limit.at(clock.now()) == GroupLimit.MAX
        : !waiting.isEmpty();
  }

  /** Twins go to different groups, so that the inbox decides between them. */
  private List<Pending> nextGroup() {
    int size = Math.min(waiting.size(), limit.at(clock.now()));
    List<Pending> group = new ArrayList<>(size);
    Set<UUID> hashes = new HashSet<>(2 * size);
    for (int i = 0; i < size; i++) {
      Pending pending = waiting.remove();
      UUID hash = pending.inboxHash();
      if (hash == null || hashes.add(hash)) {
        group.add(pending);
      } else {
        waiting.add(pending);
      }
    }
    return group;
  }
}
