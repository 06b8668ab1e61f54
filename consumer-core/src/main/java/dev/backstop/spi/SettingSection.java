package dev.backstop.spi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The settings that stand side by side in a file. The class that defines them fills it while it is
 * initialised, so a definition cannot be left out of it.
 */
public final class SettingSection {
  private final Map<String, Setting<?>> byKey = new LinkedHashMap<>();

  /** Adds the setting and returns it. */
  public <V> Setting<V> add(Setting<V> setting) {
    if (byKey.putIfAbsent(setting.key(), setting) != null) {
      throw new IllegalArgumentException(setting.key() + " is defined twice");
    }
    return setting;
  }

  /** The settings by their keys, in the order of definition. */
  public Map<String, Setting<?>> byKey() {
    return Collections.unmodifiableMap(byKey);
  }
}
