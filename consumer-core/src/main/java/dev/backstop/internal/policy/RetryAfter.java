package dev.backstop.internal.policy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads HTTP's Retry-After header. */
public final class RetryAfter {
  /** The header's name. */
  public static final String HEADER = "Retry-After";

  private static final Pattern SECONDS = Pattern.compile("\\d{1,9}");

  private RetryAfter() {}

  /** The delay in a header of seconds or a date; empty if it is neither, or is past. */
  public static Optional<Duration> parse(String header) {
    String value = header.strip();
    if (SECONDS.matcher(value).matches()) {
      return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
    }
    try {
      return until(ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  static Optional<Duration> until(Instant time) {
    return Optional.of(Duration.between(Instant.now(), time)).filter(left -> !left.isNegative());
  }
}
