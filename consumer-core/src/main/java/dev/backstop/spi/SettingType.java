package dev.backstop.spi;

/** What a {@link Setting} holds, which tells a reader of YAML or of properties what to expect. */
public sealed interface SettingType {
  /** A String, Integer, Long, Double, Boolean, Duration or enum. */
  record Scalar(Class<?> type) implements SettingType {}

  /** A list of strings. */
  record TextList() implements SettingType {}

  /** Further settings, held as {@link SettingValues}. */
  record Nested(SettingSection section) implements SettingType {}

  /** A map from names that the user chooses to values of one type. */
  record ByName(SettingType each) implements SettingType {}
}
