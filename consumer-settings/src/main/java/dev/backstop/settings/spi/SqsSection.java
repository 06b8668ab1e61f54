package dev.backstop.settings.spi;

import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import java.time.Duration;

/** The settings under a consumer's {@code sqs}. The adapter's builder checks them. */
public final class SqsSection {
  /** Every setting that is defined below. */
  public static final SettingSection SECTION = new SettingSection();

  public static final Setting<String> QUEUE_URL =
      SECTION.add(
          Setting.of(
                  "queue-url",
                  String.class,
                  "The queue to read. Its name ends in `.fifo` if it keeps order.")
              .otherwise("required"));

  public static final Setting<String> REGION =
      SECTION.add(
          Setting.of("region", String.class, "The AWS region.")
              .otherwise("the URL's, or else `AWS_REGION`"));

  public static final Setting<String> ENDPOINT =
      SECTION.add(
          Setting.of(
                  "endpoint",
                  String.class,
                  "Where to send calls, such as the URL of a VPC endpoint.")
              .otherwise("follows from the queue's URL"));

  public static final Setting<Duration> VISIBILITY_TIMEOUT =
      SECTION.add(
          Setting.of(
                  "visibility-timeout",
                  Duration.class,
                  "How long the messages of a crashed instance stay hidden from the others."
                      + " From 1 second to 1 hour. It replaces the queue's own setting, and does not"
                      + " limit handlers.")
              .byDefault(Duration.ofSeconds(30)));

  public static final Setting<Duration> WAIT_TIME =
      SECTION.add(
          Setting.of(
                  "wait-time",
                  Duration.class,
                  "How long a receive waits on an empty queue. From 1 to 20 seconds.")
              .byDefault(Duration.ofSeconds(1)));

  public static final Setting<Duration> START_TIMEOUT =
      SECTION.add(
          Setting.of(
                  "start-timeout",
                  Duration.class,
                  "How long the start waits for the first answer from SQS. From 1 second to 1 hour.")
              .byDefault(Duration.ofSeconds(30)));

  public static final Setting<Boolean> UNWRAP_SNS =
      SECTION.add(
          Setting.of(
                  "unwrap-sns",
                  Boolean.class,
                  "Whether messages arrive inside an SNS envelope. In Java, use"
                      + " `SnsDecoder.unwrap`.")
              .byDefault(false));

  private SqsSection() {}
}
