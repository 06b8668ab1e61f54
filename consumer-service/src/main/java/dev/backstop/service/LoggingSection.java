package dev.backstop.service;

import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import java.util.Map;

/** The settings under {@code logging}. */
final class LoggingSection {
  static final SettingSection SECTION = new SettingSection();

  enum Level {
    TRACE,
    DEBUG,
    INFO,
    WARN,
    ERROR,
    OFF
  }

  static final Setting<Level> LEVEL =
      SECTION.add(
          Setting.of(
                  "level",
                  Level.class,
                  "`trace`, `debug`, `info`, `warn`, `error` or `off`. Client libraries log"
                      + " only warnings and errors, unless `loggers` names them.")
              .byDefault(Level.INFO));

  static final Setting<Map<String, Level>> LOGGERS =
      SECTION.add(
          Setting.byName(
              "loggers",
              Level.class,
              "Levels by the name of a logger. At `debug` and `trace`, the clients of"
                  + " Kafka and AWS may log payloads."));

  private LoggingSection() {}
}
