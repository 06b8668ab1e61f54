package dev.backstop.benchmarks.chaos;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Looks at the dead letters while faults are injected. The end of a run would not show one that was
 * deleted, or a verdict that was wrong for a while. Thread-safe.
 */
final class DeadLetterWatch {
  private final Supplier<Records> records;
  private final Set<Evidence.Sighting> sightings = ConcurrentHashMap.newKeySet();

  /** Takes a supplier, since a failover moves the database. */
  DeadLetterWatch(Supplier<Records> records) {
    this.records = records;
  }

  void run(Span span, Duration replayWindow) throws Exception {
    while (!span.isOver()) {
      Await.until(
          "the dead letters to be readable",
          () -> {
            sightings.addAll(records.get().sightings(replayWindow));
            return true;
          });
      span.sleep(Duration.ofSeconds(1));
    }
  }

  boolean sawAny() {
    return !sightings.isEmpty();
  }

  List<Evidence.Sighting> sightings() {
    return List.copyOf(sightings);
  }
}
