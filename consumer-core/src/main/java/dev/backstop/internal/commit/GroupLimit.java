package dev.backstop.internal.commit;

import java.util.concurrent.TimeUnit;

/**
 * How large a group may be. A large group is likely to meet the locks of transactions that take no
 * turns, such as handlers' own, so the limit halves on such contention and creeps back.
 */
final class GroupLimit {
  static final int MAX = 1_000;

  private static final long CALM_AFTER_CONTENTION = TimeUnit.SECONDS.toNanos(1);
  private static final long GROWTH_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);

  private int limit = MAX;
  private long growsAt;

  synchronized int at(long now) {
    while (limit < MAX && now - growsAt >= 0) {
      limit = Math.min(MAX, limit + 1 + limit / 8);
      growsAt += GROWTH_INTERVAL;
    }
    return limit;
  }

  synchronized void contended(int groupSize, long now) {
    limit = Math.max(1, Math.min(limit, groupSize) / 2);
    growsAt = now + CALM_AFTER_CONTENTION;
  }
}
