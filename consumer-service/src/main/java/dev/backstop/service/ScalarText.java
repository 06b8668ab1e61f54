package dev.backstop.service;

import dev.backstop.spi.DurationText;
import dev.backstop.spi.Labels;
import dev.backstop.spi.Setting;
import java.math.BigInteger;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads single values. An error says what was expected, never what was found. */
final class ScalarText {
  private static final Pattern WHOLE = Pattern.compile("[-+]?(0|[1-9](_?\\d){0,30})");

  private ScalarText() {}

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
    } else if (type == Double.class) {
      return decimal(text.strip());
    } else if (type == Boolean.class) {
      return flag(text.strip());
    }
    return constant(text.strip(), type);
  }

  private static Duration duration(String text) {
    Duration duration =
        DurationText.parse(text)
            .orElseThrow(() -> new IllegalArgumentException(DurationText.EXPECTED));
    if (duration.toDays() > 36_500) {
      throw new IllegalArgumentException("must be between 0 and 100 years");
    }
    return duration;
  }

  private static double decimal(String text) {
    if (!text.matches("[-+]?\\d{1,15}(\\.\\d{1,15})?")) {
      throw new IllegalArgumentException("expected a number with a point, such as 0.5");
    }
    return Double.parseDouble(text);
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
      constants.put(Setting.inFile(constant).toString(), constant);
    }
    Object found = constants.get(Labels.ofName(text));
    if (found == null) {
      throw new IllegalArgumentException(
          "expected one of "
              + String.join(", ", constants.keySet())
              + KeySpelling.closest(text, constants.keySet())
                  .map(name -> "; did you mean " + name + "?")
                  .orElse(""));
    }
    return found;
  }
}
