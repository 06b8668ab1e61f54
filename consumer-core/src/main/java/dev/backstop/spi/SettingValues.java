package dev.backstop.spi;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that were given for the settings of one section. Immutable. */
public final class SettingValues {
  /** Nothing given, so that every default holds. */
  public static final SettingValues NONE = new SettingValues(Map.of());

  private final Map<String, Object> byKey;

  private SettingValues(Map<String, Object> byKey) {
    this.byKey = byKey;
  }

  /** For a reader, which has made each value as its setting's {@link SettingType} describes. */
  public static SettingValues of(Map<String, Object> byKey) {
    return new SettingValues(Map.copyOf(byKey));
  }

  /** A copy that has this value too. It is not checked. */
  public <V> SettingValues with(Setting<V> setting, V value) {
    Map<String, Object> all = new HashMap<>(byKey);
    all.put(setting.key(), requireNonNull(value, setting::javaName));
    return of(all);
  }

  /** Like {@link #with}, unless a value was given. */
  public <V> SettingValues withFallback(Setting<V> setting, V value) {
    return given(setting) == null ? with(setting, value) : this;
  }

  /** The value that was given, or null. */
  @SuppressWarnings("unchecked") // A value is stored only under the key of a setting of its type.
  public <V> @Nullable V given(Setting<V> setting) {
    return (V) byKey.get(setting.key());
  }

  /** The value that was given, or else the default, or else null. */
  public <V> @Nullable V find(Setting<V> setting) {
    V given = given(setting);
    return given != null ? given : setting.defaultValue();
  }

  /** Like {@link #find}, for a setting that has a default or is known to be given. */
  public <V> V get(Setting<V> setting) {
    return requireNonNull(find(setting), setting::key);
  }
}
