package dev.backstop.settings;

import dev.backstop.settings.SettingsException.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects what the builders refuse, so that their rules are written once and reported together.
 */
final class Problems {
  private final String prefix;
  private final List<Problem> found = new ArrayList<>();

  Problems(String prefix) {
    this.prefix = prefix;
  }

  /** Gives the value to the setter, unless it is null. */
  <V> void set(String key, @Nullable V value, Consumer<V> setter) {
    if (value != null) {
      attempt(key, () -> setter.accept(value));
    }
  }

  void attempt(String key, Runnable step) {
    try {
      step.run();
    } catch (IllegalArgumentException e) {
      add(key, String.valueOf(e.getMessage()));
    }
  }

  void add(String key, String message) {
    found.add(new Problem(key.isEmpty() ? prefix : prefix + "." + key, message));
  }

  void throwIfAny() {
    if (!found.isEmpty()) {
      throw new SettingsException(found);
    }
  }
}
