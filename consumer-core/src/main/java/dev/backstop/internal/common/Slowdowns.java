package dev.backstop.internal.common;

import dev.backstop.spi.Labels;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why this instance is slowed or stopped now. Its health, its meters and its heartbeat all read it
 * here, so that they agree. Thread-safe.
 */
public final class Slowdowns {
  private final Map<Slowdown, Supplier<@Nullable String>> reasons = new ConcurrentHashMap<>();

  /** Says that the reason holds, in words for an operator that have nothing from a payload. */
  public void set(Slowdown reason, String words) {
    watch(reason, () -> words);
  }

  /** Says that the reason no longer holds. */
  public void clear(Slowdown reason) {
    reasons.remove(reason);
  }

  /** Has the reason follow {@code words}, which is quick, and gives null while all is well. */
  public void watch(Slowdown reason, Supplier<@Nullable String> words) {
    reasons.put(reason, words);
  }

  /** The weightiest reason for taking no messages, or null. */
  public @Nullable String pausedBecause() {
    return Slowdown.PAUSES.stream()
        .map(this::words)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** The reasons that hold and are not pauses. */
  public List<String> slowedBecause() {
    return Stream.of(Slowdown.values())
        .filter(reason -> !Slowdown.PAUSES.contains(reason))
        .map(this::words)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Adds a gauge for each reason. */
  public void addGauges(Meters meters) {
    for (Slowdown reason : Slowdown.values()) {
      meters.gauge(
          "backstop.slowed", () -> words(reason) == null ? 0 : 1, "reason", Labels.of(reason));
    }
    meters.flag("backstop.paused", () -> pausedBecause() != null);
  }

  private @Nullable String words(Slowdown reason) {
    Supplier<@Nullable String> words = reasons.get(reason);
    return words == null ? null : words.get();
  }
}
