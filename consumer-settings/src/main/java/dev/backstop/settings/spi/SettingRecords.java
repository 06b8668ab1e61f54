package dev.backstop.settings.spi;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.DurationText;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingType;
import dev.backstop.spi.SettingValues;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads records whose components are named after settings: the public ones of {@code
 * dev.backstop.settings}, and those that Spring binds. A null component is a setting not given.
 */
public final class SettingRecords {
  private static final SettingType DURATION = new SettingType.Scalar(Duration.class);

  private SettingRecords() {}

  /**
   * The record's values.
   *
   * @param path the section's full key, for errors
   * @throws IllegalArgumentException if a duration is text that cannot be read
   */
  public static SettingValues read(Record record, SettingSection section, String path) {
    Map<String, Setting<?>> byJavaName =
        section.byKey().values().stream().collect(Collectors.toMap(Setting::javaName, s -> s));
    Map<String, Object> values = new HashMap<>();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      Setting<?> setting = requireNonNull(byJavaName.get(component.getName()), component::getName);
      Object value =
          convert(valueOf(record, component), setting.type(), path + "." + setting.key());
      if (value != null) {
        values.put(setting.key(), value);
      }
    }
    return SettingValues.of(values);
  }

  private static @Nullable Object convert(@Nullable Object value, SettingType type, String path) {
    if (type instanceof SettingType.Nested nested && value instanceof Record record) {
      return read(record, nested.section(), path);
    } else if (type instanceof SettingType.ByName byName && value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
      map.forEach(
          (name, each) -> converted.put(name, convert(each, byName.each(), path + "." + name)));
      return converted;
    } else if (type.equals(DURATION) && value instanceof String text) {
      return text.isBlank() ? null : duration(text.strip(), path);
    }
    return value;
  }

  /** Only Spring's records hold text, and throughout Spring a bare number is milliseconds. */
  private static Duration duration(String text, String path) {
    return DurationText.parse(text.matches("\\+?\\d+") ? text + "ms" : text)
        .orElseThrow(() -> new IllegalArgumentException(path + ": " + DurationText.EXPECTED));
  }

  private static @Nullable Object valueOf(Record record, RecordComponent component) {
    try {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true); // the starter's records are not public
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read " + component, e);
    }
  }
}
