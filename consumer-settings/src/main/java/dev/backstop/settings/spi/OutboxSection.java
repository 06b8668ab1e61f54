package dev.backstop.settings.spi;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingValues;
import java.time.Duration;
import java.util.Map;

/** The settings of the outbox that belongs to no consumer. Its builder checks them. */
public final class OutboxSection {
  /** Every setting that is defined below. */
  public static final SettingSection SECTION = new SettingSection();

  public static final Setting<String> NAME =
      SECTION.add(
          Setting.of(
                  "name",
                  String.class,
                  "The outbox's name, which no consumer may have. Unsent messages are stored"
                      + " under it.")
              .otherwise("required"));

  public static final Setting<Map<String, SettingValues>> PUBLISHES_TO =
      SECTION.add(
          Setting.nestedByName(
                  "publishes-to",
                  DestinationSection.SECTION,
                  "The destinations, each under the name by which the application publishes to it.")
              .otherwise("required"));

  public static final Setting<SettingValues> KAFKA =
      SECTION.add(
          Setting.nested(
              "kafka", kafka(), "How to reach the topics that name no brokers of their own."));

  public static final Setting<Duration> LEASE =
      SECTION.add(
          Setting.of(
                  "lease",
                  Duration.class,
                  "How long sending stops when the instance that sends dies. At least 1 second.")
              .byDefault(requireNonNull(PlainSettings.LEASE.defaultValue())));

  private OutboxSection() {}

  /** It has the keys of a consumer's {@code kafka}, and so can stand in for that. */
  private static SettingSection kafka() {
    SettingSection kafka = new SettingSection();
    kafka.add(
        Setting.of(
            KafkaSection.BOOTSTRAP_SERVERS.key(),
            String.class,
            KafkaSection.BOOTSTRAP_SERVERS.meaning()));
    kafka.add(
        Setting.byName(
            KafkaSection.PROPERTIES.key(),
            String.class,
            "Properties for connecting, such as those for SASL and TLS, by their dotted names."));
    CredentialFiles.OF_KAFKA.forEach(kafka::add);
    return kafka;
  }
}
