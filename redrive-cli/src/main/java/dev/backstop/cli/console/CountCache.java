package dev.backstop.cli.console;

import dev.backstop.triage.TriageException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pages quick when counting is slow. A count that was cheap is made afresh each time. One
 * that was dear is served from memory and renewed in the background, one at a time and with a rest
 * between, so that an open page does not keep a struggling database busy. Nothing that a change
 * rests on comes from here. Thread-safe.
 */
final class CountCache implements AutoCloseable {
  private static final Duration DEAR = Duration.ofMillis(300);
  private static final Duration MAX_AGE = Duration.ofMinutes(5);
  private static final int REST_FACTOR = 10;
  private static final int MAX_ENTRIES = 64;

  /** A result, how long it took, and the {@link System#nanoTime} at which it was begun. */
  record Counted<T>(T value, Duration cost, long at) {
    Duration age() {
      return Duration.ofNanos(System.nanoTime() - at);
    }
  }

  private final Map<Object, Counted<?>> dear = new LinkedHashMap<>(16, 0.75f, true);
  private final AtomicBoolean renewing = new AtomicBoolean();
  private final ExecutorService background =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread thread = new Thread(task, "backstop-console-counts");
            thread.setDaemon(true);
            return thread;
          });
  private long forgottenAt = System.nanoTime();

  /** The result of {@code count}, which must be the same question whenever the key is equal. */
  <T> Counted<T> get(Object key, Supplier<T> count) {
    Counted<T> known = find(key);
    if (known == null || known.age().compareTo(MAX_AGE) > 0) {
      return renew(key, count);
    }
    if (known.age().compareTo(known.cost().multipliedBy(REST_FACTOR)) > 0
        && renewing.compareAndSet(false, true)) {
      background.execute(() -> renewInBackground(key, count));
    }
    return known;
  }

  /** Drops every result, those under way included. */
  synchronized void forget() {
    dear.clear();
    forgottenAt = System.nanoTime();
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

  private <T> Counted<T> renew(Object key, Supplier<T> count) {
    long start = System.nanoTime();
    T value = count.get();
    Counted<T> counted = new Counted<>(value, Duration.ofNanos(System.nanoTime() - start), start);
    keep(key, counted);
    return counted;
  }

  private synchronized void keep(Object key, Counted<?> counted) {
    dear.remove(key);
    if (counted.cost().compareTo(DEAR) >= 0 && counted.at() - forgottenAt > 0) {
      if (dear.size() >= MAX_ENTRIES) {
        dear.remove(dear.keySet().iterator().next());
      }
      dear.put(key, counted);
    }
  }

  @SuppressWarnings("unchecked") // equal keys mean the same question
  private synchronized <T> @Nullable Counted<T> find(Object key) {
    return (Counted<T>) dear.get(key);
  }
}
