package dev.backstop.spi;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How a duration is written in the service's YAML, in Spring's properties and on the command line:
 * whole numbers with units from the largest down ({@code 500ms}, {@code 5 m}, {@code 1h30m}), or
 * ISO 8601 ({@code PT30S}). Case does not matter.
 */
public final class DurationText {
  /** What to tell someone whose text is no duration. */
  public static final String EXPECTED =
      "expected a whole number with a unit, such as 500ms, 30s, 5m, 2h or 14d";

  private record Unit(String symbol, Duration length) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("w", Duration.ofDays(7)),
          new Unit("d", Duration.ofDays(1)),
          new Unit("h", Duration.ofHours(1)),
          new Unit("m", Duration.ofMinutes(1)),
          new Unit("s", Duration.ofSeconds(1)),
          new Unit("ms", Duration.ofMillis(1)),
          new Unit("us", ChronoUnit.MICROS.getDuration()),
          new Unit("ns", Duration.ofNanos(1)));
  private static final Pattern WITH_UNITS =
      Pattern.compile(
          UNITS.stream()
              .map(unit -> "(?:(\\d+) ?" + unit.symbol() + " ?)?")
              .collect(Collectors.joining("", "(?i)\\+?(?=\\d)", "")));

  private DurationText() {}

  /**
   * Empty if the text is no duration, or a negative one. A number without a unit is none, since
   * nothing says whether it counts seconds or milliseconds.
   */
  public static Optional<Duration> parse(String text) {
    Matcher parts = WITH_UNITS.matcher(text.strip());
    try {
      return Optional.of(parts.matches() ? sum(parts) : Duration.parse(text.strip()))
          .filter(duration -> !duration.isNegative());
    } catch (DateTimeParseException | NumberFormatException | ArithmeticException noneOrTooLong) {
      return Optional.empty();
    }
  }

  /** The duration in its largest whole unit up to days, as {@link #parse} reads it. */
  public static String format(Duration duration) {
    for (Unit unit : UNITS.subList(1, UNITS.size())) {
      long count = duration.dividedBy(unit.length());
      if (count != 0 && unit.length().multipliedBy(count).equals(duration)) {
        return count + unit.symbol();
      }
    }
    return "0s";
  }

  private static Duration sum(Matcher parts) {
    Duration sum = Duration.ZERO;
    for (int i = 0; i < UNITS.size(); i++) {
      String count = parts.group(i + 1);
      if (count != null) {
        sum = sum.plus(UNITS.get(i).length().multipliedBy(Long.parseLong(count)));
      }
    }
    return sum;
  }
}
