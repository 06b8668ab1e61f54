package dev.backstop.internal.json;

import com.fasterxml.jackson.core.JsonToken;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.chrono.ChronoZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares a JSON scalar with what Jackson made of it. */
final class ScalarRules {
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+");
  private static final Pattern TIME_OF_DAY = Pattern.compile("T[0:.]*[1-9]");

  private static final Instant YEAR_1 = startOf(1);
  private static final Instant YEAR_3001 = startOf(3001);
  // "Never" is often written as a day in this year.
  private static final Instant YEAR_9999 = startOf(9999);
  private static final Instant YEAR_10000 = startOf(10_000);
  // Seconds from 1973 to 2286. As milliseconds, they all fall in the first months of 1970.
  private static final long FEWEST_SECONDS = 100_000_000L;
  private static final long MOST_SECONDS = 10_000_000_000L;

  private ScalarRules() {}

  /** How the value differs from the text, and what to do about it; null if it does not. */
  @SuppressWarnings("JavaUtilDate") // users' classes have them, and java.sql.Date has no toInstant
  static @Nullable String change(JsonToken token, String text, @Nullable Object value) {
    if (isAbsent(value)) {
      return "it would become null; send null, or leave the field out";
    } else if (value instanceof Double || value instanceof Float) {
      return floatingPoint(text, ((Number) value).doubleValue());
    } else if (value instanceof OptionalDouble optional) {
      return floatingPoint(text, optional.getAsDouble());
    } else if (value instanceof OptionalInt || value instanceof OptionalLong) {
      return token == JsonToken.VALUE_NUMBER_FLOAT ? "its fraction would be dropped" : null;
    } else if (value instanceof Byte octet) {
      return octet < 0 && !text.startsWith("-") ? "it would become negative" : null;
    } else if (value instanceof Character) {
      return token.isNumeric() ? "a number is not a character" : null;
    } else if (value instanceof Boolean) {
      return token.isNumeric() && !text.equals("0") && !text.equals("1")
          ? "of the numbers, only 0 and 1 are booleans"
          : null;
    } else if (value instanceof LocalDate day) {
      return day(text, day);
    } else if (value instanceof Date date) {
      return milliseconds(text, date.getTime());
    } else if (value instanceof Calendar calendar) {
      return milliseconds(text, calendar.getTimeInMillis());
    } else if (value instanceof Instant instant) {
      return seconds(text, instant);
    } else if (value instanceof OffsetDateTime time) {
      return seconds(text, time.toInstant());
    } else if (value instanceof ChronoZonedDateTime<?> time) {
      return seconds(text, time.toInstant());
    }
    return null;
  }

  private static boolean isAbsent(@Nullable Object value) {
    return value == null
        || OptionalInt.empty().equals(value)
        || OptionalLong.empty().equals(value)
        || OptionalDouble.empty().equals(value);
  }

  /** Rounding a fraction is what the type is for. Losing its size or a whole unit is not. */
  private static @Nullable String floatingPoint(String text, double value) {
    boolean ordinary = value != 0 && Math.abs(value) < 1 << 24;
    if (ordinary || !NUMBER.matcher(text).matches()) {
      return null;
    }
    BigDecimal sent = new BigDecimal(text).stripTrailingZeros();
    if (Double.isInfinite(value) || (value == 0 && sent.signum() != 0)) {
      return "it is out of that type's range; use BigDecimal";
    }
    BigDecimal held = new BigDecimal(value).round(new MathContext(sent.precision()));
    return INTEGER.matcher(text).matches() && held.compareTo(sent) != 0
        ? "its last digits would change; use long or BigDecimal"
        : null;
  }

  private static @Nullable String day(String text, LocalDate day) {
    if (TIME_OF_DAY.matcher(text).find()) {
      return "its time of day would be dropped; use OffsetDateTime or LocalDateTime";
    }
    return isImplausible(text, day.atStartOfDay().toInstant(ZoneOffset.UTC))
        ? "a number counts days since 1970, and this one gives the year " + day.getYear()
        : null;
  }

  private static @Nullable String seconds(String text, Instant time) {
    return isImplausible(text, time)
        ? "a number counts seconds since 1970, and this one gives "
            + time
            + ". For milliseconds, annotate the field with"
            + " @JsonFormat(without = JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)"
        : null;
  }

  private static @Nullable String milliseconds(String text, long millis) {
    Instant time = Instant.ofEpochMilli(millis);
    boolean looksLikeSeconds =
        millis >= FEWEST_SECONDS && millis < MOST_SECONDS && NUMBER.matcher(text).matches();
    return looksLikeSeconds || isImplausible(text, time)
        ? "a number counts milliseconds since 1970, and this one gives "
            + time
            + ". For seconds, use Instant"
        : null;
  }

  /** A number does not say its unit, but the wrong unit gives a time that nobody means. */
  private static boolean isImplausible(String text, Instant time) {
    boolean plausible =
        (!time.isBefore(YEAR_1) && time.isBefore(YEAR_3001))
            || (!time.isBefore(YEAR_9999) && time.isBefore(YEAR_10000));
    return !plausible && NUMBER.matcher(text).matches();
  }

  private static Instant startOf(int year) {
    return Year.of(year).atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC);
  }
}
