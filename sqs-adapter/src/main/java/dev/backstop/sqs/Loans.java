package dev.backstop.sqs;

import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import dev.backstop.sqs.Loan.Receipt;
import dev.backstop.sqs.Loan.State;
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
final class Loans {
  /** How long a delete waits for others to share its call. */
  private static final long LINGER = Duration.ofMillis(200).toNanos();

  /** The same, once a FIFO group's next messages wait for nothing but this delete. */
  private static final long GROUP_LINGER = Duration.ofMillis(20).toNanos();

  private final long extendAfter;
  private final Runnable onFewer;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition deletesDue = lock.newCondition();

  /** In order of receipt, whatever their state. */
  private final Set<Loan> held = new LinkedHashSet<>();

  private final Map<Origin, Loan> out = new HashMap<>();
  private final Map<String, Integer> outByGroup = new HashMap<>();
  private final Deque<Loan> toDelete = new ArrayDeque<>();
  private long deleteAt;
  private boolean closing;
  private boolean releasesWait;
  private volatile int heldCount;
  private volatile int outCount;

  /** Calls {@code onFewer}, outside the lock, when either count has fallen. */
  Loans(Duration visibility, Runnable onFewer) {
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

  /** A new loan; or null if the message is out already, and its loan now has this receipt. */
  @Nullable Loan add(RawMessage message, boolean suspect, Receipt receipt) {
    lock.lock();
    try {
      Loan known = out.get(message.origin());
      Loan loan = known == null ? new Loan(this, message, suspect, receipt) : known;
      loan.receipt = receipt;
      loan.extendable = true;
      loan.extendAt = receipt.requestedAt() + extendAfter;
      if (known != null) {
        return null;
      }
      held.add(loan);
      out.put(message.origin(), loan);
      if (loan.group != null) {
        outByGroup.merge(loan.group, 1, Integer::sum);
      }
      count();
      return loan;
    } finally {
      lock.unlock();
    }
  }

  void end(Loan loan, State state) {
    lock.lock();
    try {
      if (loan.state != State.OUT) {
        return;
      }
      loan.state = state;
      out.remove(loan.message().origin());
      boolean lastOfGroup =
          loan.group != null
              && outByGroup.computeIfPresent(loan.group, (group, n) -> n == 1 ? null : n - 1)
                  == null;
      if (state == State.ACKNOWLEDGED) {
        scheduleDelete(loan, !lastOfGroup ? LINGER : out.isEmpty() ? 0 : GROUP_LINGER);
      }
      count();
    } finally {
      lock.unlock();
    }
    onFewer.run();
  }

  private void scheduleDelete(Loan loan, long linger) {
    long due = System.nanoTime() + linger;
    boolean sooner = toDelete.isEmpty() || due - deleteAt < 0;
    if (sooner) {
      deleteAt = due;
    }
    toDelete.add(loan);
    if (sooner || toDelete.size() % SqsQueue.MAX_BATCH == 0) {
      deletesDue.signal();
    }
  }

  /** Waits for a full batch of deletes, or for one that has lingered enough. */
  List<Loan> awaitDeletes() throws InterruptedException {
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
      List<Loan> batch = new ArrayList<>();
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
   * The loans to release, newest first. A FIFO group goes back whole and its head last, so that no
   * receiver can get a later message while an earlier one is still invisible.
   */
  List<Loan> dueForRelease() {
    return newestFirst(
        loan ->
            loan.state == State.RELEASED
                && (closing || !releasesWait)
                && (loan.group == null || !outByGroup.containsKey(loan.group)));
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

  /** The loans to keep invisible, newest first, so that the head of a group expires last. */
  List<Loan> dueForExtension(long now) {
    return newestFirst(loan -> loan.extendable && now - loan.extendAt >= 0);
  }

  /** Records the fate of an extension begun at {@code at}, unless a newer receipt has come. */
  void extended(Loan loan, Receipt receipt, long at, boolean again) {
    lock.lock();
    try {
      if (loan.receipt.equals(receipt)) {
        loan.extendAt = at + extendAfter;
        loan.extendable = again;
      }
    } finally {
      lock.unlock();
    }
  }

  boolean isOut(Loan loan) {
    lock.lock();
    try {
      return loan.state == State.OUT;
    } finally {
      lock.unlock();
    }
  }

  /** Drops loans that need no further call. */
  void forget(List<Loan> loans) {
    lock.lock();
    try {
      loans.forEach(held::remove);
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
    newestFirst(loan -> loan.state == State.OUT).forEach(Loan::release);
  }

  /** When the oldest message that is out was sent, in milliseconds since 1970. */
  OptionalLong oldestTimestamp() {
    return newestFirst(loan -> loan.state == State.OUT).stream()
        .mapToLong(loan -> loan.message().timestamp())
        .min();
  }

  private List<Loan> newestFirst(Predicate<Loan> test) {
    lock.lock();
    try {
      List<Loan> found = new ArrayList<>(held.stream().filter(test).toList());
      Collections.reverse(found);
      return found;
    } finally {
      lock.unlock();
    }
  }

  private void count() {
    heldCount = held.size();
    outCount = out.size();
  }
}
