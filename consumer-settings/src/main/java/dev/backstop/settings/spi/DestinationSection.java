package dev.backstop.settings.spi;

import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import java.time.Duration;
import java.util.Map;

/** The settings of a topic or a queue to publish to. The adapters' builders check them. */
public final class DestinationSection {
  /** Every setting that is defined below. */
  public static final SettingSection SECTION = new SettingSection();

  public static final Setting<String> TOPIC =
      SECTION.add(Setting.of("topic", String.class, "A Kafka topic, which must exist."));

  public static final Setting<String> BOOTSTRAP_SERVERS =
      SECTION.add(
          Setting.of("bootstrap-servers", String.class, "The topic's brokers.")
              .otherwise("the source's, with its credentials and its SASL and TLS properties"));

  public static final Setting<Map<String, String>> PROPERTIES =
      SECTION.add(Setting.byName("properties", String.class, "Properties of Kafka's producer."));

  static {
    CredentialFiles.OF_KAFKA.forEach(SECTION::add);
  }

  public static final Setting<String> QUEUE_URL =
      SECTION.add(Setting.of("queue-url", String.class, "An SQS queue."));

  public static final Setting<String> REGION =
      SECTION.add(
          Setting.of("region", String.class, "The queue's AWS region.")
              .otherwise("the URL's, or else the source's, or else `AWS_REGION`"));

  public static final Setting<Duration> START_TIMEOUT =
      SECTION.add(
          Setting.of(
                  "start-timeout",
                  Duration.class,
                  "How long the start waits for the first answer from SQS.")
              .otherwise("as for the SQS source"));

  public static final Setting<String> NAME =
      SECTION.add(
          Setting.of(
                  "name",
                  String.class,
                  "Its name in the outbox and in metrics. Set it when two topics or two"
                      + " queues have one name. Let the outbox empty before you change it.")
              .otherwise("the topic's or the queue's"));

  private DestinationSection() {}
}
