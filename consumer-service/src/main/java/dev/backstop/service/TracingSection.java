package dev.backstop.service;

import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingValues;

/** The settings under {@code tracing}. */
final class TracingSection {
  static final SettingSection SECTION = new SettingSection();

  static final Setting<Boolean> ENABLED =
      SECTION.add(
          Setting.of(
                  "enabled",
                  Boolean.class,
                  "Whether to continue the trace that a message carries, and put its ids in"
                      + " the log.")
              .otherwise("`true` if there is an endpoint"));

  static final Setting<String> OTLP_ENDPOINT =
      SECTION.add(
          Setting.of(
              "otlp-endpoint",
              String.class,
              "Where to send spans by OTLP/HTTP, such as `http://collector:4318/v1/traces`."));

  static final Setting<String> SERVICE_NAME =
      SECTION.add(
          Setting.of("service-name", String.class, "The `service.name` of the spans.")
              .byDefault("consumer-service"));

  private TracingSection() {}

  static boolean isOn(SettingValues tracing) {
    return tracing.withFallback(ENABLED, tracing.given(OTLP_ENDPOINT) != null).get(ENABLED);
  }
}
