package dev.backstop.settings.spi;

import dev.backstop.settings.SettingsException;
import dev.backstop.settings.SettingsException.Problem;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingValues;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Collects what the builders refuse, so that their rules are written once and reported together.
 */
final class RefusedSettings {
  private final String prefix;
  private final List<Problem> found;

  RefusedSettings(String prefix) {
    this(prefix, new ArrayList<>());
  }

  private RefusedSettings(String prefix, List<Problem> found) {
    this.prefix = prefix;
    this.found = found;
  }

  /** The same collection, for the settings under this one. */
  RefusedSettings under(Setting<?> parent) {
    return new RefusedSettings(prefix + "." + parent.key(), found);
  }

  /** Gives the setting's value to the setter, if one was given. */
  <V> void apply(SettingValues values, Setting<V> setting, Consumer<V> setter) {
    V value = values.given(setting);
    if (value != null) {
      attempt(setting.key(), () -> setter.accept(setting.checked(value)));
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
