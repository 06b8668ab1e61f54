package dev.backstop.service;

import dev.backstop.settings.spi.ConsumerSection;
import dev.backstop.settings.spi.StoreSection;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingValues;
import java.util.List;
import java.util.Map;

/** The settings at the top of the YAML file. */
final class ServiceSection {
  static final SettingSection SECTION = new SettingSection();

  static final Setting<List<String>> CLASSPATH =
      SECTION.add(
          Setting.textList(
                  "classpath",
                  "Where your handlers and their libraries are: jars, class directories or"
                      + " `directory/*`, relative to the file.")
              .byDefault(List.of()));

  static final Setting<SettingValues> HTTP =
      SECTION.add(
          Setting.nested("http", HttpSection.SECTION, "Where health and metrics are served.")
              .byDefault(SettingValues.NONE));

  static final Setting<SettingValues> LOGGING =
      SECTION.add(
          Setting.nested("logging", LoggingSection.SECTION, "What is logged.")
              .byDefault(SettingValues.NONE));

  static final Setting<SettingValues> TRACING =
      SECTION.add(
          Setting.nested("tracing", TracingSection.SECTION, "Whether attempts are traced.")
              .byDefault(SettingValues.NONE));

  static final Setting<SettingValues> STORE =
      SECTION.add(
          Setting.nested("store", StoreSection.SECTION, "The store, which all consumers share.")
              .byDefault(SettingValues.NONE)
              .otherwise("required"));

  static final Setting<Map<String, SettingValues>> CONSUMERS =
      SECTION.add(
          Setting.nestedByName(
                  "consumers", ConsumerSection.SECTION, "Each consumer, under its name.")
              .byDefault(Map.of())
              .otherwise("required"));

  private ServiceSection() {}
}
