package dev.backstop.spi;

import dev.backstop.Ordering;
import dev.backstop.RetryPolicy;
import dev.backstop.WhenOvertaken;
import dev.backstop.spi.Setting.Check;
import java.time.Duration;

/**
 * A consumer's settings that are one plain value each. A new one takes a definition here and a
 * method of the same name in {@code ConsumerBuilder}. The runtime reads it with {@code
 * Settings.get}.
 */
public final class PlainSettings {
  /** Every setting that is defined below. */
  public static final SettingSection SECTION = new SettingSection();

  /** The policy of a consumer that is given none. */
  public static final RetryPolicy DEFAULT_RETRY =
      RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofMinutes(5));

  private static final Check<Number> AT_LEAST_ONE =
      new Check<>(number -> number.longValue() >= 1, "be at least 1");
  private static final Check<Duration> POSITIVE =
      new Check<>(
          time ->
              time.compareTo(Duration.ofMillis(1)) >= 0
                  && time.compareTo(Duration.ofDays(36_500)) <= 0,
          "be between 1 ms and 100 years");

  public static final Setting<Ordering> ORDERING =
      SECTION.add(
          Setting.of(
                  "ordering",
                  Ordering.class,
                  "Which messages wait for one another. With `key`, a message that is being"
                      + " retried holds back the later ones of its key. With `key-blocking`, a dead"
                      + " letter does too. With `none`, nothing waits.")
              .otherwise("`key`; on a standard queue `none`"));

  public static final Setting<WhenOvertaken> WHEN_OVERTAKEN =
      SECTION.add(
          Setting.of(
                  "when-overtaken",
                  WhenOvertaken.class,
                  "What becomes of a dead letter once a later message of its key is done: it"
                      + " is marked `unsafe`, stays ready to `replay`, or is deleted by `discard`.")
              .byDefault(WhenOvertaken.UNSAFE));

  public static final Setting<Integer> CONCURRENCY =
      SECTION.add(
          Setting.of("concurrency", Integer.class, "How many handlers run at once in one instance.")
              .byDefault(64)
              .must(AT_LEAST_ONE));

  public static final Setting<Integer> MESSAGES_PER_TRANSACTION =
      SECTION.add(
          Setting.of(
                  "messages-per-transaction",
                  Integer.class,
                  "The most messages whose handlers run one after another in one transaction.")
              .byDefault(1)
              .must(count -> count >= 1 && count <= 1_000, "be from 1 to 1,000"));

  public static final Setting<Duration> HANDLER_TIMEOUT =
      SECTION.add(
          Setting.of(
                  "handler-timeout",
                  Duration.class,
                  "How long one attempt may take before it fails and is retried. At most a day.")
              .byDefault(Duration.ofSeconds(30))
              .must(time -> time.compareTo(Duration.ofDays(1)) <= 0, "be at most a day")
              .must(POSITIVE));

  public static final Setting<Duration> DRAIN_TIMEOUT =
      SECTION.add(
          Setting.of(
                  "drain-timeout", Duration.class, "How long stopping waits for running handlers.")
              .byDefault(Duration.ofSeconds(20))
              .must(POSITIVE));

  public static final Setting<Duration> GIVE_UP_AFTER =
      SECTION.add(
          Setting.of(
                  "give-up-after",
                  Duration.class,
                  "How long a message waits for an outage to end before it becomes a dead letter.")
              .byDefault(Duration.ofHours(24))
              .must(POSITIVE));

  public static final Setting<Duration> EXPIRE_AFTER =
      SECTION.add(
          Setting.of(
                  "expire-after",
                  Duration.class,
                  "A message whose timestamp is older than this ends as `expired`, without its handler.")
              .otherwise("never")
              .must(POSITIVE));

  public static final Setting<Duration> RETENTION =
      SECTION.add(
          Setting.of(
                  "retention",
                  Duration.class,
                  "How long a finished message is remembered, so that a copy of it is skipped.")
              .byDefault(Duration.ofDays(14))
              .must(POSITIVE));

  public static final Setting<Duration> REPLAY_WINDOW =
      SECTION.add(
          Setting.of(
                  "replay-window",
                  Duration.class,
                  "The age at which a dead letter is `stale`, and needs approval before a"
                      + " redrive. At most the retention.")
              .otherwise("the retention, or `expire-after` if shorter")
              .must(POSITIVE));

  public static final Setting<Duration> LEASE =
      SECTION.add(
          Setting.of(
                  "lease",
                  Duration.class,
                  "How long the parked messages that a dead instance was running wait for"
                      + " another instance. At least 1 second.")
              .byDefault(Duration.ofSeconds(30))
              .must(
                  time -> time.toSeconds() >= 1, "be at least 1 s, or it expires between renewals")
              .must(POSITIVE));

  public static final Setting<Integer> MAX_REDRIVES =
      SECTION.add(
          Setting.of("max-redrives", Integer.class, "How often one dead letter may be redriven.")
              .byDefault(5)
              .must(AT_LEAST_ONE));

  public static final Setting<Integer> MAX_IN_FLIGHT =
      SECTION.add(
          Setting.of(
                  "max-in-flight",
                  Integer.class,
                  "An instance stops reading while it holds this many unfinished messages in"
                      + " memory.")
              .byDefault(10_000)
              .must(AT_LEAST_ONE));

  public static final Setting<Long> MAX_IN_FLIGHT_BYTES =
      SECTION.add(
          Setting.of(
                  "max-in-flight-bytes",
                  Long.class,
                  "An instance stops reading while its unfinished messages and their queued writes take this many bytes. One attempt may queue half as many, and at least 32 MiB.")
              .byDefault(64L << 20)
              .must(AT_LEAST_ONE));

  public static final Setting<Integer> MAX_MESSAGE_BYTES =
      SECTION.add(
          Setting.of(
                  "max-message-bytes",
                  Integer.class,
                  "The largest payload to decode. A larger one becomes a dead letter, and is"
                      + " kept whole.")
              .byDefault(16 << 20)
              .must(AT_LEAST_ONE));

  public static final Setting<Long> MAX_PARKED =
      SECTION.add(
          Setting.of(
                  "max-parked",
                  Long.class,
                  "All instances stop reading while the consumer has this many parked messages.")
              .byDefault(1_000_000L)
              .must(AT_LEAST_ONE));

  public static final Setting<Long> MAX_DEAD_LETTERS =
      SECTION.add(
          Setting.of(
                  "max-dead-letters",
                  Long.class,
                  "All instances stop reading while the consumer has this many dead letters.")
              .byDefault(1_000_000L)
              .must(AT_LEAST_ONE));

  public static final Setting<Double> MAX_DEAD_LETTER_SHARE =
      SECTION.add(
          Setting.of(
                  "max-dead-letter-share",
                  Double.class,
                  "The instances of a version stop reading once this share of their recent"
                      + " messages, such as 0.5, has become dead letters.")
              .otherwise("off")
              .must(
                  share -> share >= 0.001 && share <= 1,
                  "be from 0.001 to 1, such as 0.5 for half"));

  public static final Setting<String> VERSION =
      SECTION.add(
          Setting.of(
                  "version",
                  String.class,
                  "Names the deployed code. It is recorded with instances and failed attempts.")
              .otherwise("none; in Spring Boot, the build's")
              .must(
                  text -> !text.isBlank() && text.equals(StoredText.line(text, 100, '?')),
                  "be one line of 1 to 100 characters"));

  public static final Setting<Boolean> REHEARSABLE =
      SECTION.add(
          Setting.of(
                  "rehearsable",
                  Boolean.class,
                  "Whether dead letters may be run and rolled back. The handler must have no effect outside its transaction and its context.")
              .byDefault(false));

  public static final Setting<Boolean> AUTO_REDRIVE =
      SECTION.add(
          Setting.of(
                  "auto-redrive",
                  Boolean.class,
                  "Whether to redrive safe dead letters with no command: once their dependency is back, or once a new `version` passes their rehearsal.")
              .byDefault(false));

  public static final Setting<Boolean> REPROCESSABLE =
      SECTION.add(
          Setting.of(
                  "reprocessable",
                  Boolean.class,
                  "Whether finished Kafka records may be applied once more. The handler must replace what it wrote, and not add to it.")
              .byDefault(false));

  public static final Setting<Integer> BREAKER_WINDOW =
      SECTION.add(
          Setting.of(
                  "breaker-window",
                  Integer.class,
                  "The consumer assumes an outage, and pauses, when nine in ten of this many"
                      + " recent messages had a transient failure. 0 turns that off.")
              .byDefault(50)
              .must(
                  size -> size == 0 || (size >= 10 && size <= 100_000),
                  "be 0 (off) or from 10 to 100,000, so that a few bad messages cannot open it"));

  public static final Setting<Boolean> BREAKER_COUNTS_UNEXPECTED =
      SECTION.add(
          Setting.of(
                  "breaker-counts-unexpected",
                  Boolean.class,
                  "Whether unexpected failures count toward that pause too.")
              .byDefault(false));

  public static final Setting<Boolean> READABLE_VIEWS =
      SECTION.add(
          Setting.of(
                  "readable-views",
                  Boolean.class,
                  "Whether to store Avro's or Protobuf's own text of a message that fails.")
              .byDefault(false));

  private PlainSettings() {}
}
