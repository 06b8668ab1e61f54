package dev.backstop.service;

import java.math.BigInteger;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes single values. An error says what was expected, never what was found. */
final class Values {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,12}) ?(ms|s|m|h|d)");
  private static final Pattern WHOLE = Pattern.compile("[-+]?(0|[1-9](_?\\d){0,30})");
  private static final List<Map.Entry<String, Duration>> UNITS =
      List.of(
          Map.entry("d", Duration.ofDays(1)),
          Map.entry("h", Duration.ofHours(1)),
          Map.entry("m", Duration.ofMinutes(1)),
          Map.entry("s", Duration.ofSeconds(1)),
          Map.entry("ms", Duration.ofMillis(1)));

  private Values() {}

  /**
   * Reads the text as the type.
   *
   * @throws IllegalArgumentException saying what to write
   */
  static Object parse(String text, Class<?> type) {
    if (type == String.class) {
      return text;
    } else if (type == Duration.class) {
      return duration(text.strip());
    } else if (type == Integer.class) {
      return (int) whole(text.strip(), Integer.MAX_VALUE);
    } else if (type == Long.class) {
      return whole(text.strip(), Long.MAX_VALUE);
    } else if (type == Boolean.class) {
      return flag(text.strip());
    }
    return constant(text.strip(), type);
  }

  /** The duration in its largest whole unit. */
  static String format(Duration duration) {
    for (Map.Entry<String, Duration> unit : UNITS) {
      long count = duration.dividedBy(unit.getValue());
      if (count != 0 && unit.getValue().multipliedBy(count).equals(duration)) {
        return count + unit.getKey();
      }
    }
    return duration.isZero() ? "0s" : duration.toString();
  }

  private static Duration duration(String text) {
    Matcher simple = DURATION.matcher(text);
    for (Map.Entry<String, Duration> unit : UNITS) {
      if (simple.matches() && simple.group(2).equals(unit.getKey())) {
        return bounded(unit.getValue().multipliedBy(Long.parseLong(simple.group(1))));
      }
    }
    try {
      return bounded(Duration.parse(text));
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "expected a whole number with a unit, such as 500ms, 30s, 5m, 2h or 14d", e);
    }
  }

  private static Duration bounded(Duration duration) {
    if (duration.isNegative() || duration.toDays() > 36_500) {
      throw new IllegalArgumentException("must be between 0 and 100 years");
    }
    return duration;
  }

  private static long whole(String text, long most) {
    if (!WHOLE.matcher(text).matches()) {
      throw new IllegalArgumentException("expected a whole number, such as 10000 or 10_000");
    }
    BigInteger number = new BigInteger(text.replace("_", ""));
    if (number.abs().compareTo(BigInteger.valueOf(most)) > 0) {
      throw new IllegalArgumentException("is out of range; the most is " + most);
    }
    return number.longValue();
  }

  private static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new IllegalArgumentException("expected true or false");
    };
  }

  private static Object constant(String text, Class<?> type) {
    Map<String, Object> constants = new LinkedHashMap<>();
    for (Object constant : type.getEnumConstants()) {
      constants.put(Words.value((Enum<?>) constant), constant);
    }
    Object found = constants.get(text.toLowerCase(Locale.ROOT).replace('_', '-'));
    if (found == null) {
      throw new IllegalArgumentException(
          "expected one of "
              + String.join(", ", constants.keySet())
              + Words.closest(text, constants.keySet())
                  .map(name -> "; did you mean " + name + "?")
                  .orElse(""));
    }
    return found;
  }
}
