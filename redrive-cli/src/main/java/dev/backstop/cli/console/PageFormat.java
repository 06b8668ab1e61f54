package dev.backstop.cli.console;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.ParkedMessage;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings that pages need and the terminal does not. Times are in UTC. */
final class PageFormat {
  private static final DateTimeFormatter CLOCK = format("HH:mm");
  private static final DateTimeFormatter DAY = format("d MMM");
  private static final Pattern PACKAGE =
      Pattern.compile("(?<=^| at |caused by )(?:[a-z]\\w*\\.){1,20}(?=[A-Z])");
  private static final Pattern WITHIN_LINE = Pattern.compile("[^\\n\\t]+");

  private PageFormat() {}

  static String clock(Instant time) {
    return CLOCK.format(time);
  }

  static String day(Instant time) {
    return DAY.format(time);
  }

  /** Such as {@code in 5m}, or {@code due}. */
  static String due(Instant time) {
    Duration left = Duration.between(Instant.now(), time);
    return left.isNegative() ? "due" : "in " + HumanFormat.duration(left);
  }

  /** How many a parked message holds, which is counted only so far. */
  static String held(ParkedMessage message) {
    return HumanFormat.number(message.heldBehind())
        + (message.heldBehind() == ParkedMessage.MAX_HELD ? "+" : "");
  }

  static String capital(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  /** Makes a heading of a label such as {@code needs-fix}. */
  static String heading(String label) {
    return capital(label.replace('-', ' '));
  }

  /** A summary or a reason without the packages of the classes that it names. */
  static String brief(String text) {
    return PACKAGE.matcher(text).replaceAll("");
  }

  /** As {@link Text#printable}, but line feeds and tabs keep their meaning. */
  static String printable(String text) {
    return WITHIN_LINE
        .matcher(text)
        .replaceAll(part -> Matcher.quoteReplacement(Text.printable(part.group())));
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(ZoneOffset.UTC);
  }
}
