package dev.backstop.internal.run;

import dev.backstop.PermanentException;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.QueuedBytes;
import dev.backstop.internal.workers.Deadline;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Keeps what one attempt queues within the memory bound. Guarded by its context's lock. */
final class QueueGuard {
  // Short, so that a revoked attempt soon notices.
  private static final Duration WAIT = Duration.ofMillis(100);
  // What may gather for an open connection before it is sent.
  private static final long MAX_UNSENT = 256 << 10;
  private static final long LEAST_RESERVED = 16 << 10;

  final QueuedBytes.Share share;
  private final long limit;
  private final Deadline deadline;
  private final NanoClock clock;
  private long total;
  private long reserved;
  private long unsent;
  private String lastSql = "";

  QueueGuard(QueuedBytes queued, Deadline deadline, NanoClock clock) {
    this.share = queued.newShare();
    this.limit = queued.attemptLimit();
    this.deadline = deadline;
    this.clock = clock;
  }

  /**
   * Counts a write that stays in memory until the commit.
   *
   * @param mayWait false if the attempt may hold locks that the others need in order to make room
   * @throws PermanentException if the attempt has queued too much
   */
  void keep(Write write, boolean mayWait) {
    long bytes = footprint(write);
    long counted = Math.min(bytes, reserved);
    reserved -= counted;
    count(bytes - counted, mayWait);
  }

  /** How much of these arguments is worth {@link #reserve reserving}. */
  static long bytesToCopy(@Nullable Object[] args) {
    long bytes = 0;
    for (Object arg : args) {
      bytes += arg instanceof byte[] array ? array.length : 0;
    }
    return bytes < LEAST_RESERVED ? 0 : bytes;
  }

  /** Like {@link #keep}, for a part of the next write, before it is made. */
  void reserve(long bytes) {
    count(bytes, true);
    reserved += bytes;
  }

  private void count(long bytes, boolean mayWait) {
    total += bytes;
    if (total > limit) {
      throw new PermanentException(
          String.format(
              Locale.ROOT,
              "the handler queued more than %,d bytes of writes and published messages. Raise maxInFlightBytes to twice what it needs, or call ctx.connection() before it writes, and redrive",
              limit));
    }
    if (mayWait) {
      awaitRoom(bytes);
    } else {
      share.addAnyway(bytes);
    }
  }

  /** Counts a write for an open connection, and says whether it is time to send those. */
  boolean mustSendAfter(Write write) {
    unsent += footprint(write);
    if (unsent < MAX_UNSENT) {
      return false;
    }
    unsent = 0;
    return true;
  }

  /** Waiting is not the handler's time. An interrupt is the handler's, and is kept for it. */
  private void awaitRoom(long bytes) {
    if (share.tryAdd(bytes)) {
      return;
    }
    boolean interrupted = false;
    boolean added = false;
    while (!added && !deadline.expired()) {
      long began = clock.now();
      deadline.extend(WAIT.toNanos());
      try {
        added = share.add(bytes, WAIT);
      } catch (InterruptedException e) {
        interrupted = true;
      }
      deadline.extend(clock.now() - began - WAIT.toNanos());
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** SQL that a handler builds anew for each write takes memory too. */
  private long footprint(Write write) {
    long sql = write.sql().equals(lastSql) ? 0 : write.sql().length();
    lastSql = write.sql();
    return write.footprint() + sql;
  }
}
