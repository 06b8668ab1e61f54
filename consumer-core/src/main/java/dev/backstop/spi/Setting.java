package dev.backstop.spi;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.SettingType.ByName;
import dev.backstop.spi.SettingType.Nested;
import dev.backstop.spi.SettingType.Scalar;
import dev.backstop.spi.SettingType.TextList;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of one setting. The service's YAML, Spring's properties and their IDE metadata,
 * the printed settings and the test of docs/settings.md all follow from these.
 *
 * @param key as a file spells it, such as {@code max-in-flight}
 * @param meaning for the docs and for IDEs, in Markdown
 * @param defaultInWords what holds where there is no fixed default; empty if nothing does
 * @param <V> the type of its value
 */
public record Setting<V>(
    String key,
    SettingType type,
    String meaning,
    @Nullable V defaultValue,
    String defaultInWords,
    List<Check<? super V>> checks) {
  private static final Pattern WORD_START = Pattern.compile("-(.)");

  /**
   * A rule for a value.
   *
   * @param demand goes on from "must", as in {@code be at least 1}
   */
  public record Check<V>(Predicate<V> holds, String demand) {}

  /** A setting with one value. */
  public static <V> Setting<V> of(String key, Class<V> type, String meaning) {
    return plain(key, new Scalar(type), meaning);
  }

  /** A setting with a list of strings. */
  public static Setting<List<String>> textList(String key, String meaning) {
    return plain(key, new TextList(), meaning);
  }

  /** A setting with values under names of the user's choice. */
  public static <V> Setting<Map<String, V>> byName(String key, Class<V> type, String meaning) {
    return plain(key, new ByName(new Scalar(type)), meaning);
  }

  /** A setting with further settings under it. */
  public static Setting<SettingValues> nested(String key, SettingSection section, String meaning) {
    return plain(key, new Nested(section), meaning);
  }

  /** A setting with a section under each name of the user's choice. */
  public static Setting<Map<String, SettingValues>> nestedByName(
      String key, SettingSection section, String meaning) {
    return plain(key, new ByName(new Nested(section)), meaning);
  }

  private static <V> Setting<V> plain(String key, SettingType type, String meaning) {
    return new Setting<>(key, type, meaning, null, "", List.of());
  }

  /** A copy with this default. */
  public Setting<V> byDefault(V value) {
    return new Setting<>(key, type, meaning, value, defaultInWords, checks);
  }

  /** A copy whose default depends on other things, as these words say. */
  public Setting<V> otherwise(String words) {
    return new Setting<>(key, type, meaning, defaultValue, words, checks);
  }

  /** A copy with one more rule, which is tried after the earlier ones. */
  public Setting<V> must(Check<? super V> check) {
    List<Check<? super V>> all =
        Stream.<Check<? super V>>concat(checks.stream(), Stream.of(check)).toList();
    return new Setting<>(key, type, meaning, defaultValue, defaultInWords, all);
  }

  /** Like {@link #must(Check)}, for a rule that only this setting has. */
  public Setting<V> must(Predicate<V> holds, String demand) {
    return must(new Check<>(holds, demand));
  }

  /** The key as the builder's method spells it, such as {@code maxInFlight}. */
  public String javaName() {
    return WORD_START.matcher(key).replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
  }

  /** The default for the docs, in Markdown; empty if there is none. */
  public String describeDefault() {
    if (defaultValue == null || !(type instanceof Scalar)) {
      return defaultInWords;
    }
    return "`"
        + inFile(defaultValue)
        + "`"
        + (defaultInWords.isEmpty() ? "" : ", " + defaultInWords);
  }

  /** A value as a file spells it: durations and enums become text, and the rest stays. */
  public static Object inFile(Object value) {
    if (value instanceof Enum<?> constant) {
      return Labels.of(constant);
    }
    return value instanceof Duration duration ? DurationText.format(duration) : value;
  }

  /**
   * Returns the value if it passes every check.
   *
   * @throws IllegalArgumentException naming the setting, the value and the rule
   */
  public V checked(V value) {
    requireNonNull(value, this::javaName);
    for (Check<? super V> check : checks) {
      if (!check.holds().test(value)) {
        throw new IllegalArgumentException(
            "%s (%s) must %s".formatted(javaName(), value, check.demand()));
      }
    }
    return value;
  }
}
