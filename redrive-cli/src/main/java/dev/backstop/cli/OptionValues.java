package dev.backstop.cli;

import dev.backstop.FailureKind;
import dev.backstop.spi.DurationText;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Iterator;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. Each error says what to write instead. */
public final class OptionValues {
  /** An age beyond this would be a time that PostgreSQL cannot hold. */
  private static final Duration LONGEST = Duration.ofDays(365_000);

  private static final Pattern RATE = Pattern.compile("(\\d{1,10}(?:\\.\\d{1,6})?)(?:/([smh]))?");

  private OptionValues() {}

  static void register(CommandLine line) {
    line.registerConverter(Long.class, OptionValues::number)
        .registerConverter(Long.TYPE, OptionValues::number)
        .registerConverter(Duration.class, OptionValues::duration)
        .registerConverter(FailureKind.class, text -> labelled(FailureKind::ofLabel, text))
        .registerConverter(Verdict.class, text -> labelled(Verdict::ofLabel, text))
        .registerConverter(Risk.class, text -> labelled(Risk::ofLabel, text));
  }

  private static Long number(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new TypeConversionException(
          "'%s' is not a whole number from 0 up; write it like 1500".formatted(text));
    }
    return Long.valueOf(text);
  }

  private static <T> T labelled(Function<String, T> parser, String text) {
    try {
      return parser.apply(text.toLowerCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static Duration duration(String text) {
    return durationIn(text)
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'%s' is not a duration; write it like 90s, 15m, 2h or 3d".formatted(text)));
  }

  private static Optional<Duration> durationIn(String text) {
    return DurationText.parse(text).filter(duration -> duration.compareTo(LONGEST) <= 0);
  }

  /** An age, a date or an ISO-8601 time; in UTC unless it has an offset. */
  public static Instant time(String option, String text) {
    Optional<Duration> age = durationIn(text);
    if (age.isPresent()) {
      return Instant.now().minus(age.get());
    }
    // The tables print "2026-12-25 03:07:00 UTC", so that is read too.
    String iso = text.replace(" UTC", "Z").replace(' ', 'T');
    try {
      if (iso.matches("\\d{4}-[\\d-]+")) {
        return LocalDate.parse(iso).atStartOfDay().toInstant(ZoneOffset.UTC);
      }
      if (iso.matches("\\d{4}-[\\d-]+T[\\d:.]+")) {
        return LocalDateTime.parse(iso).toInstant(ZoneOffset.UTC);
      }
      if (iso.matches("\\d{4}-.*")) {
        return OffsetDateTime.parse(iso).toInstant();
      }
    } catch (DateTimeParseException e) {
      throw notATime(option, text);
    }
    throw notATime(option, text);
  }

  /** A {@link #time} to the millisecond, as a Kafka record's timestamp is. */
  public static Instant recordTime(String option, String text) {
    return time(option, text).truncatedTo(ChronoUnit.MILLIS);
  }

  /** Refuses a filter whose times, given in these words, leave nothing between them. */
  public static void requireInOrder(Filter filter, String since, String until) {
    if (filter.since().isPresent()
        && filter.until().filter(end -> !filter.since().get().isBefore(end)).isPresent()) {
      throw CommandErrors.invalid(
          "%s is not before %s, so nothing could match. Swap them.".formatted(since, until));
    }
  }

  private static TriageException notATime(String option, String text) {
    return CommandErrors.invalid(
        "%s '%s' is not a time. Write it like 2h, 2026-12-25 or 2026-12-25T03:00:00Z."
            .formatted(option, text));
  }

  /** In messages a second. */
  static double rate(String text) {
    Matcher rate = RATE.matcher(text);
    if (!rate.matches()) {
      throw CommandErrors.invalid(
          "--rate '%s' is not a rate. Write it like 100/s or 30/m.".formatted(text));
    }
    return Double.parseDouble(rate.group(1))
        / duration("1" + Objects.toString(rate.group(2), "s")).toSeconds();
  }

  static byte[] base64(String option, String text) {
    try {
      return Base64.getDecoder().decode(text.replaceFirst("^base64:", ""));
    } catch (IllegalArgumentException e) {
      throw CommandErrors.invalid(option + " is not Base64. Copy it from the output of show.");
    }
  }

  /** A {@code --limit} that one page can hold. */
  static int pageSize(long limit) {
    if (limit < 1 || limit > Triage.MAX_PAGE) {
      throw CommandErrors.invalid(
          "--limit must be from 1 to %d here, not %d.".formatted(Triage.MAX_PAGE, limit));
    }
    return (int) limit;
  }

  /** For the help and for completion. */
  static final class Kinds implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(FailureKind.values()).map(FailureKind::label).iterator();
    }
  }

  /** For the help and for completion. */
  static final class Verdicts implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Verdict.values()).map(Verdict::label).iterator();
    }
  }

  /** The risks that a person can accept. */
  static final class Risks implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Risk.values())
          .filter(risk -> risk != Risk.IN_DOUBT)
          .map(Risk::label)
          .iterator();
    }
  }
}
