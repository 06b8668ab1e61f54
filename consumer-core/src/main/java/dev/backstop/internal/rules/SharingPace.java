package dev.backstop.internal.rules;

import java.time.Duration;
import java.util.Optional;

/**
 * Says how many messages the next shared transaction takes. Where sharing wastes more runs of the
 * handler than it saves commits, that is one for a while. Times are a clock's nanoseconds.
 * Thread-safe.
 */
public final class SharingPace {
  /**
   * With its lock timeout, this keeps a transaction under PostgreSQL's second, after which one who
   * waits for it could lose a deadlock.
   */
  public static final Duration LONGEST = Duration.ofMillis(250);

  /** So that a test's messages share a transaction on a slow machine too. */
  public static final Duration LONGEST_IN_TESTS = Duration.ofSeconds(4);

  private static final long FIRST_PAUSE = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofMinutes(1).toNanos();
  // A pause that follows another within this time is twice as long.
  private static final long SOON = Duration.ofSeconds(10).toNanos();
  private static final long COPIES_EXPECTED_FOR = Duration.ofMinutes(1).toNanos();
  // In full transactions: what may be wasted at first, and at most.
  private static final int FIRST_CREDIT = 2;
  private static final int MOST_CREDIT = 10;

  private final int most;
  private final long longest;
  private long credit;
  private long nanosEach;
  private long pause = FIRST_PAUSE;
  private volatile int fitting;
  private volatile long pausedUntil;
  private volatile long copiesExpectedUntil;

  /** For a consumer that starts now, and allows a transaction so many messages and so long. */
  public SharingPace(int most, Duration longest, long now) {
    this.longest = longest.toNanos();
    this.most = most;
    this.fitting = most;
    this.credit = (long) FIRST_CREDIT * most;
    this.pausedUntil = now - SOON;
    this.copiesExpectedUntil = now;
  }

  /** The most messages for a transaction that begins now. */
  public int size(long now) {
    return now - pausedUntil < 0 ? 1 : fitting;
  }

  /** Whether a transaction of this age starts another handler. */
  public boolean goesOnAfter(long nanos) {
    return nanos <= longest;
  }

  /** Whether asking the inbox first is likely to save a rollback. */
  public boolean expectsCopies(long now) {
    return now - copiesExpectedUntil < 0;
  }

  /** So many handlers have run in this time, and committed together. */
  public synchronized void committed(int messages, long tookNanos) {
    credit = Math.min(credit + messages - 1, (long) MOST_CREDIT * most);
    nanosEach += (tookNanos / messages - nanosEach) / 4;
    // Messages that would not get their turn are better given to another thread at once.
    fitting = (int) Math.max(2, Math.min(most, longest / Math.max(1, nanosEach)));
  }

  /**
   * So many runs of the handler were for nothing.
   *
   * @return the length of the pause in sharing, if one begins now
   */
  public synchronized Optional<Duration> setBack(Setback setback, int wasted, long now) {
    if (setback == Setback.DUPLICATE) {
      copiesExpectedUntil = now + COPIES_EXPECTED_FOR;
    }
    if (now - pausedUntil < 0) {
      return Optional.empty();
    }
    credit -= wasted;
    // One lock conflict has already cost more than a transaction saves.
    if (credit >= 0 && setback != Setback.LOCK_CONFLICT) {
      return Optional.empty();
    }
    pause = now - pausedUntil < SOON ? Math.min(2 * pause, LONGEST_PAUSE) : FIRST_PAUSE;
    pausedUntil = now + pause;
    credit = (long) FIRST_CREDIT * most;
    return Optional.of(Duration.ofNanos(pause));
  }
}
