package dev.backstop.cli.console;

import dev.backstop.triage.TriageException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pages quick when counting is slow. A count that was cheap is made afresh each time. One
 * that was dear is served from memory and renewed in the background, one at a time and with a rest
 * between, so that an open page does not keep a struggling database busy. One slow count may only
 * have waited for a lock, so it earns no rest until the next is slow too. Nothing that a change
 * rests on comes from here. Thread-safe.
 */
final class CountCache implements AutoCloseable {
  private static final Duration DEAR = Duration.ofMillis(300);
  private static final Duration MAX_AGE = Duration.ofMinutes(5);
  private static final Duration MAX_REST = Duration.ofMinutes(1);
  private static final int REST_FACTOR = 10;
  private static final int MAX_ENTRIES = 64;

  /** A result, and how long ago its count began. */
  record Counted<T>(T value, Duration age) {}

  /** A result, when its count began, how long that took, and how long to wait before the next. */
  private record Kept(Object value, long at, Duration cost, Duration rest) {}

  private final LongSupplier nanoTime;

  private final Map<Object, Kept> dear = new LinkedHashMap<>(16, 0.75f, true);
  private final AtomicBoolean renewing = new AtomicBoolean();
  private final ExecutorService background =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread thread = new Thread(task, "backstop-console-counts");
            thread.setDaemon(true);
            return thread;
          });
  private long forgottenAt;

  CountCache(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.forgottenAt = nanoTime.getAsLong();
  }

  /** The result of {@code count}, which must be the same question whenever the key is equal. */
  @SuppressWarnings("unchecked") // equal keys mean the same question
  <T> Counted<T> get(Object key, Supplier<T> count) {
    Kept known = find(key);
    if (known == null || since(known.at).compareTo(MAX_AGE) > 0) {
      known = renew(key, count);
    } else if (since(known.at).minus(known.cost).compareTo(known.rest) >= 0
        && renewing.compareAndSet(false, true)) {
      background.execute(() -> renewInBackground(key, count));
    }
    return new Counted<>((T) known.value, since(known.at));
  }

  /** Drops every result, those under way included. */
  synchronized void forget() {
    dear.clear();
    forgottenAt = nanoTime.getAsLong();
  }

  @Override
  public void close() {
    background.shutdownNow();
  }

  private void renewInBackground(Object key, Supplier<?> count) {
    try {
      renew(key, count);
    } catch (TriageException e) {
      forget(); // the next page asks for itself, and shows the failure
    } finally {
      renewing.set(false);
    }
  }

  private Kept renew(Object key, Supplier<?> count) {
    long start = nanoTime.getAsLong();
    Object value = count.get();
    return keep(key, value, start, since(start));
  }

  private synchronized Kept keep(Object key, Object value, long start, Duration cost) {
    Kept before = dear.remove(key);
    Duration usualCost =
        before == null ? Duration.ZERO : Collections.min(List.of(cost, before.cost));
    Kept kept =
        new Kept(
            value,
            start,
            cost,
            Collections.min(List.of(usualCost.multipliedBy(REST_FACTOR), MAX_REST)));
    if (cost.compareTo(DEAR) >= 0 && start - forgottenAt > 0) {
      if (dear.size() >= MAX_ENTRIES) {
        dear.remove(dear.keySet().iterator().next());
      }
      dear.put(key, kept);
    }
    return kept;
  }

  private synchronized @Nullable Kept find(Object key) {
    return dear.get(key);
  }

  private Duration since(long start) {
    return Duration.ofNanos(nanoTime.getAsLong() - start);
  }
}
