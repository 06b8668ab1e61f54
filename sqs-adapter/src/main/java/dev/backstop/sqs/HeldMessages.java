package dev.backstop.sqs;

import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import dev.backstop.sqs.HeldMessage.Receipt;
import dev.backstop.sqs.HeldMessage.State;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every message that this instance holds, and what is due for each: deletion, release or a longer
 * visibility. It makes no call. Thread-safe.
 */
final class HeldMessages {
  /** How long a delete waits for others to share its call. */
  private static final long LINGER = Duration.ofMillis(200).toNanos();

  /** The same, once a FIFO group's next messages wait for nothing but this delete. */
  private static final long GROUP_LINGER = Duration.ofMillis(20).toNanos();

  private final long extendAfter;
  private final Runnable onFewer;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition deletesDue = lock.newCondition();

  /** In order of receipt, whatever their state. */
  private final Set<HeldMessage> all = new LinkedHashSet<>();

  private final Map<Origin, HeldMessage> out = new HashMap<>();
  private final Map<String, Integer> outByGroup = new HashMap<>();
  private final Deque<HeldMessage> toDelete = new ArrayDeque<>();
  private long deleteAt;
  private boolean closing;
  private boolean releasesWait;
  private volatile int heldCount;
  private volatile int outCount;

  /** Calls {@code onFewer}, outside the lock, when either count has fallen. */
  HeldMessages(Duration visibility, Runnable onFewer) {
    this.extendAfter = visibility.toNanos() / 3;
    this.onFewer = onFewer;
  }

  /** How many messages are with the runtime. */
  int outCount() {
    return outCount;
  }

  /** How many messages are with the runtime or await their deletion or release. */
  int heldCount() {
    return heldCount;
  }

  /** A new entry; or null if the message is out already, and its entry now has this receipt. */
  @Nullable HeldMessage add(RawMessage message, boolean suspect, Receipt receipt) {
    lock.lock();
    try {
      HeldMessage known = out.get(message.origin());
      HeldMessage held = known == null ? new HeldMessage(this, message, suspect, receipt) : known;
      held.receipt = receipt;
      held.extendable = true;
      held.extendAt = receipt.requestedAt() + extendAfter;
      if (known != null) {
        return null;
      }
      all.add(held);
      out.put(message.origin(), held);
      if (held.group != null) {
        outByGroup.merge(held.group, 1, Integer::sum);
      }
      count();
      return held;
    } finally {
      lock.unlock();
    }
  }

  void end(HeldMessage held, State state) {
    lock.lock();
    try {
      if (held.state != State.OUT) {
        return;
      }
      held.state = state;
      out.remove(held.message().origin());
      boolean lastOfGroup =
          held.group != null
              && outByGroup.computeIfPresent(held.group, (group, n) -> n == 1 ? null : n - 1)
                  == null;
      if (state == State.ACKNOWLEDGED) {
        scheduleDelete(held, !lastOfGroup ? LINGER : out.isEmpty() ? 0 : GROUP_LINGER);
      }
      count();
    } finally {
      lock.unlock();
    }
    onFewer.run();
  }

  private void scheduleDelete(HeldMessage held, long linger) {
    long due = System.nanoTime() + linger;
    boolean sooner = toDelete.isEmpty() || due - deleteAt < 0;
    if (sooner) {
      deleteAt = due;
    }
    toDelete.add(held);
    if (sooner || toDelete.size() % SqsQueue.MAX_BATCH == 0) {
      deletesDue.signal();
    }
  }

  /** Waits for a full batch of deletes, or for one that has lingered enough. */
  List<HeldMessage> awaitDeletes() throws InterruptedException {
    lock.lock();
    try {
      while (toDelete.size() < SqsQueue.MAX_BATCH) {
        long left = deleteAt - System.nanoTime();
        if (toDelete.isEmpty()) {
          deletesDue.await();
        } else if (left > 0 && !closing) {
          deletesDue.awaitNanos(left);
        } else {
          break;
        }
      }
      List<HeldMessage> batch = new ArrayList<>();
      while (batch.size() < SqsQueue.MAX_BATCH && !toDelete.isEmpty()) {
        batch.add(toDelete.removeFirst());
      }
      if (!toDelete.isEmpty()) {
        deletesDue.signal();
      }
      return batch;
    } finally {
      lock.unlock();
    }
  }

  /**
   * The messages to release, newest first. A FIFO group goes back whole and its head last, so that
   * no receiver can get a later message while an earlier one is still invisible.
   */
  List<HeldMessage> dueForRelease() {
    return newestFirst(
        held ->
            held.state == State.RELEASED
                && (closing || !releasesWait)
                && (held.group == null || !outByGroup.containsKey(held.group)));
  }

  /** Holds releases back while our last polls run, which would only receive them again. */
  void releasesWait(boolean wait) {
    lock.lock();
    try {
      releasesWait = wait;
    } finally {
      lock.unlock();
    }
  }

  /** The messages to keep invisible, newest first, so that the head of a group expires last. */
  List<HeldMessage> dueForExtension(long now) {
    return newestFirst(held -> held.extendable && now - held.extendAt >= 0);
  }

  /** Records the fate of an extension begun at {@code at}, unless a newer receipt has come. */
  void extended(HeldMessage held, Receipt receipt, long at, boolean again) {
    lock.lock();
    try {
      if (held.receipt.equals(receipt)) {
        held.extendAt = at + extendAfter;
        held.extendable = again;
      }
    } finally {
      lock.unlock();
    }
  }

  boolean isOut(HeldMessage held) {
    lock.lock();
    try {
      return held.state == State.OUT;
    } finally {
      lock.unlock();
    }
  }

  /** Drops messages that need no further call. */
  void forget(List<HeldMessage> messages) {
    lock.lock();
    try {
      messages.forEach(all::remove);
      count();
    } finally {
      lock.unlock();
    }
    onFewer.run();
  }

  /** Releases what is still out, and lets no delete linger any more. */
  void close() {
    lock.lock();
    try {
      closing = true;
      deletesDue.signalAll();
    } finally {
      lock.unlock();
    }
    newestFirst(held -> held.state == State.OUT).forEach(HeldMessage::release);
  }

  /** When the oldest message that is out was sent, in milliseconds since 1970. */
  OptionalLong oldestTimestamp() {
    return newestFirst(held -> held.state == State.OUT).stream()
        .mapToLong(held -> held.message().timestamp())
        .min();
  }

  private List<HeldMessage> newestFirst(Predicate<HeldMessage> test) {
    lock.lock();
    try {
      List<HeldMessage> found = new ArrayList<>(all.stream().filter(test).toList());
      Collections.reverse(found);
      return found;
    } finally {
      lock.unlock();
    }
  }

  private void count() {
    heldCount = all.size();
    outCount = out.size();
  }
}
