package dev.backstop.internal.effects;

import dev.backstop.internal.common.NanoClock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Knows when a consumer's dependencies last went from failing to answering. Thread-safe. */
public final class Recovery {
  private final Set<String> failing = ConcurrentHashMap.newKeySet();
  private final NanoClock clock;
  private volatile @Nullable Long recoveredAt;

  Recovery(NanoClock clock) {
    this.clock = clock;
  }

  /** How long ago that was. Empty if it has not happened, or if one's latest call has failed. */
  public Optional<Duration> since() {
    return failing.isEmpty()
        ? Optional.ofNullable(recoveredAt).map(clock::since)
        : Optional.empty();
  }

  void failed(String dependency) {
    failing.add(dependency);
  }

  void answered(String dependency) {
    if (!failing.isEmpty() && failing.remove(dependency)) {
      recoveredAt = clock.now();
    }
  }
}
