package dev.backstop.cli.text;

import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.Verdict;
import dev.backstop.triage.VerdictCounts;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Numbers and times as a person reads them. */
public final class HumanFormat {
  /** Said of an instance whose release is older than the schema. */
  public static final String NEEDS_UPGRADE =
      "It runs Backstop 0.1.0, so it follows only its own settings and lets later messages pass a redrive. Upgrade it.";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private HumanFormat() {}

  /** Such as {@code 200,000}. */
  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Such as {@code 1 cause} or {@code 3 causes}. */
  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** Such as {@code 200,000 dead letters}. */
  public static String deadLetters(long number) {
    return count(number, "dead letter");
  }

  /** Such as {@code 1 safe, 2 needs-fix, 3 unsafe}, without the zeros. */
  public static String verdicts(VerdictCounts counts) {
    return Stream.of(Verdict.values())
        .filter(verdict -> counts.of(verdict) > 0)
        .map(verdict -> number(counts.of(verdict)) + " " + verdict.label())
        .collect(Collectors.joining(", "));
  }

  /** Rounded down to one unit, such as {@code 90s}, {@code 5m}, {@code 36h} or {@code 3d}. */
  public static String duration(Duration duration) {
    if (duration.toMinutes() < 2) {
      return Math.max(0, duration.toSeconds()) + "s";
    }
    if (duration.toHours() < 2) {
      return duration.toMinutes() + "m";
    }
    return duration.toDays() < 2 ? duration.toHours() + "h" : duration.toDays() + "d";
  }

  /** Such as {@code 5m ago}. */
  public static String ago(Instant time) {
    return duration(Duration.between(time, Instant.now())) + " ago";
  }

  /** Such as {@code 2026-12-25 03:07:00 UTC}. */
  public static String time(Instant time) {
    return TIME.format(time);
  }

  /** The time, and how long ago it was. */
  public static String timeAndAgo(Instant time) {
    return time(time) + " (" + ago(time) + ")";
  }

  /** A clause as a sentence. */
  public static String sentence(String clause) {
    return clause.isEmpty()
        ? clause
        : Character.toUpperCase(clause.charAt(0))
            + clause.substring(1)
            + (clause.matches("(?s).*[.!?]") ? "" : ".");
  }

  /** Says that a change left out some of those that it was shown for. */
  public static String leftAlone(long number) {
    return "Left alone, having changed in the meantime: " + number(number) + ".";
  }

  /** Says that nobody will run the stored messages from a topic or queue. */
  public static String unread(ConsumerStatus.UnreadSource unread) {
    return "%s and %s from %s will not run, because no live instance reads it."
        .formatted(
            count(unread.parked(), "parked message"),
            count(unread.deadLetters(), "dead letter"),
            unread.source());
  }
}
