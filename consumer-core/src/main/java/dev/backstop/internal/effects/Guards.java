package dev.backstop.internal.effects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.spi.Hashes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One dependency's state: a guard of its own, and one for each of its recent keys. */
final class Guards {
  private final DependencySettings settings;
  private final Guard unkeyed;
  // By digest, so that long keys cannot make the state large. In order of use.
  private final Map<Long, Guard> keyed = new LinkedHashMap<>(16, 0.75f, true);

  Guards(DependencySettings settings) {
    this.settings = settings;
    this.unkeyed = new Guard(settings);
  }

  DependencySettings settings() {
    return settings;
  }

  Guard unkeyed() {
    return unkeyed;
  }

  /** The key's guard; null if it has none and every other key has calls running. */
  synchronized @Nullable Guard of(String key) {
    long digest = Hashes.digest(key.getBytes(UTF_8));
    Guard guard = keyed.get(digest);
    if (guard == null && (keyed.size() < settings.maxKeys() || forgetOne())) {
      guard = new Guard(settings);
      keyed.put(digest, guard);
    }
    return guard;
  }

  synchronized long openBreakers() {
    return Stream.concat(Stream.of(unkeyed), keyed.values().stream())
        .filter(guard -> guard.breaker().isOpenAndWanted())
        .count();
  }

  private boolean forgetOne() {
    for (Iterator<Guard> guards = keyed.values().iterator(); guards.hasNext(); ) {
      if (guards.next().bulkhead().isEmpty()) {
        guards.remove();
        return true;
      }
    }
    return false;
  }
}
