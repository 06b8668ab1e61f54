package dev.backstop.spi;

import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import dev.backstop.triage.Redrive;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the store must know of one instance of a consumer. Where live instances differ in a setting
 * that verdicts or pruning depend on, the store applies the most cautious value.
 *
 * @param instance names this process to people
 * @param version of the application; empty if it gave none
 * @param sources see {@link Source#names()}
 * @param identifiesByOrigin whether it has no idempotency key
 * @param opensEnvelopes whether its decoder is an {@link Envelope}, whose ids tell copies too
 * @param replays what it can carry out besides redrives
 */
public record Registration(
    String consumer,
    String instance,
    String version,
    Ordering ordering,
    WhenOvertaken whenOvertaken,
    Duration retention,
    Duration replayWindow,
    int maxRedrives,
    Duration handlerTimeout,
    Duration lease,
    Set<String> sources,
    boolean identifiesByOrigin,
    boolean opensEnvelopes,
    Set<Redrive.Kind> replays) {

  /** What a consumer may be called. */
  public static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  /** {@link #NAME} in words. */
  public static final String NAME_RULE =
      "a consumer's name is 1 to 100 letters, digits, dots, dashes or underscores, and starts with a letter or digit";
}
