package dev.backstop.settings.spi;

import dev.backstop.settings.KafkaSettings.StartFrom;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import java.util.List;
import java.util.Map;

/** The settings under a consumer's {@code kafka}. The adapter's builder checks them. */
public final class KafkaSection {
  /** Every setting that is defined below. */
  public static final SettingSection SECTION = new SettingSection();

  public static final Setting<String> BOOTSTRAP_SERVERS =
      SECTION.add(
          Setting.of(
                  "bootstrap-servers",
                  String.class,
                  "The brokers to ask first, as `host:port` separated by commas.")
              .otherwise("required"));

  public static final Setting<List<String>> TOPICS =
      SECTION.add(
          Setting.textList(
                  "topics",
                  "The topics to read, which must exist: a list, or names separated by commas."
                      + " They share one set of idempotency keys, so equal ids on two topics collide.")
              .otherwise("this or `topic-pattern` is required"));

  public static final Setting<String> TOPIC_PATTERN =
      SECTION.add(
          Setting.of(
              "topic-pattern",
              String.class,
              "Reads every topic whose whole name matches this regular expression, including"
                  + " those that are created later."));

  public static final Setting<String> GROUP_ID =
      SECTION.add(
          Setting.of("group-id", String.class, "The consumer group.")
              .otherwise("the consumer's name"));

  public static final Setting<StartFrom> START_FROM =
      SECTION.add(
          Setting.of(
                  "start-from",
                  StartFrom.class,
                  "Where to start when the group has no offset: `earliest` or `latest`.")
              .byDefault(StartFrom.EARLIEST));

  public static final Setting<String> START_TIME =
      SECTION.add(
          Setting.of(
              "start-time",
              String.class,
              "In place of `start-from`: starts at the first record of this time or later, such as"
                  + " `2026-03-01T00:00:00Z`."));

  public static final Setting<Map<String, String>> PROPERTIES =
      SECTION.add(
          Setting.byName(
              "properties",
              String.class,
              "Properties of Kafka's consumer, such as those for SASL and TLS, by their"
                  + " dotted names."));

  static {
    CredentialFiles.OF_KAFKA.forEach(SECTION::add);
  }

  private KafkaSection() {}
}
