package dev.backstop.internal.commit;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.spi.Write;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Keeps groups short when writes are slow. Messages that queue the same statements have one
 * <em>shape</em>. A shape that was in a slow group gets groups of its own, with as many writes as
 * fit the target time, and alternates with the rest. So a backlog behind one slow trigger does not
 * hold up other tables. Thread-safe.
 */
final class WritePace {
  static final int MAX_WRITES = 20_000;

  private static final long TARGET = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long REMEMBERED_FOR = TimeUnit.SECONDS.toNanos(10);
  private static final int GROWTH = 8;
  private static final int MAX_SHAPES = 16;
  // With fewer writes in a group, they and not the commit set the consumer's rate.
  private static final int SLOW_BELOW = 100;
  private static final long SAID_FOR = TimeUnit.SECONDS.toNanos(5);

  private final NanoClock clock;
  private final Map<Long, Quota> slowShapes = new HashMap<>();
  private final Quota rest = new Quota();
  private long groups;
  private long slowedUntil;

  /** Who may join the next group, and how many writes it may have. */
  record Selection(Predicate<Pending> includes, int maxWrites) {}

  private static final class Quota {
    int writes = MAX_WRITES;
    long lastGroup;
    long forgetAt;
  }

  WritePace(NanoClock clock) {
    this.clock = clock;
    this.slowedUntil = clock.now();
  }

  /** Selects at least one of those who wait, of whom there must be some. */
  synchronized Selection select(Collection<Pending> waiting) {
    slowShapes.values().removeIf(quota -> clock.now() - quota.forgetAt > 0);
    if (slowShapes.isEmpty()) {
      return new Selection(pending -> true, rest.writes);
    }
    Quota next =
        waiting.stream()
            .map(this::quotaOf)
            .min(Comparator.comparingLong(quota -> quota.lastGroup))
            .orElseThrow();
    next.lastGroup = ++groups;
    Map<Long, Quota> shapes = Map.copyOf(slowShapes);
    return new Selection(
        pending -> shapes.getOrDefault(shapeOf(pending), rest) == next, next.writes);
  }

  /** This one has to wait for a later group, because its quota is used up. */
  synchronized void heldBack(Pending pending) {
    Quota quota = quotaOf(pending);
    quota.forgetAt = clock.now() + REMEMBERED_FOR;
    if (quota.writes < SLOW_BELOW) {
      slowedUntil = clock.now() + SAID_FOR;
    }
  }

  /** So many of the group's writes have run in this time. */
  synchronized void measured(List<Pending> group, int writes, Duration time) {
    if (writes == 0) {
      return;
    }
    int fit = (int) Math.min(MAX_WRITES, writes * TARGET / Math.max(1, time.toNanos()));
    if (time.toNanos() > TARGET) {
      restrict(group, Math.max(1, fit));
      return;
    }
    Quota quota = quotaOf(group.get(0));
    quota.writes = Math.max(quota.writes, Math.min(GROWTH * quota.writes, fit));
    slowShapes.values().removeIf(shape -> shape.writes == MAX_WRITES);
  }

  /**
   * The group was given up for being slow. Its shapes start again from groups of so many writes.
   */
  synchronized void cutShort(List<Pending> group, int writes) {
    restrict(group, writes);
    slowedUntil = clock.now() + SAID_FOR;
  }

  /** Whether slow writes have held messages up in the last few seconds. */
  synchronized boolean slowed() {
    return clock.now() - slowedUntil < 0;
  }

  /** Equal for equal sets of statements, and seldom otherwise, which only costs some fairness. */
  static long shapeOf(Pending pending) {
    long shape = 0;
    for (Write write : pending.writes()) {
      int hash = write.sql().hashCode();
      shape |= 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
    }
    return shape;
  }

  private void restrict(List<Pending> group, int writes) {
    for (Pending pending : group) {
      long shape = shapeOf(pending);
      if (shape != 0) {
        // SQL with values in its text has no end of shapes.
        if (slowShapes.size() < MAX_SHAPES) {
          slowShapes.computeIfAbsent(shape, unused -> new Quota());
        }
        Quota quota = slowShapes.getOrDefault(shape, rest);
        quota.writes = Math.min(quota.writes, writes);
        quota.forgetAt = clock.now() + REMEMBERED_FOR;
      }
    }
  }

  private Quota quotaOf(Pending pending) {
    return slowShapes.isEmpty() ? rest : slowShapes.getOrDefault(shapeOf(pending), rest);
  }
}
