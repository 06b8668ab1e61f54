package dev.backstop.service;

import static java.util.Objects.requireNonNullElse;

import dev.backstop.settings.ConsumerSettings;
import dev.backstop.settings.StoreSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The whole YAML file. docs/settings.md describes each key. */
record ServiceSettings(
    @Nullable List<String> classpath,
    @Nullable Http http,
    @Nullable Logging logging,
    @Nullable Tracing tracing,
    @Nullable StoreSettings store,
    @Nullable Map<String, ConsumerSettings> consumers) {

  record Http(@Nullable String host, @Nullable Integer port) {
    String hostOrDefault() {
      return requireNonNullElse(host, "127.0.0.1");
    }

    int portOrDefault() {
      return requireNonNullElse(port, 9464);
    }
  }

  enum Level {
    TRACE,
    DEBUG,
    INFO,
    WARN,
    ERROR,
    OFF
  }

  record Logging(@Nullable Level level, @Nullable Map<String, Level> loggers) {
    Level levelOrDefault() {
      return requireNonNullElse(level, Level.INFO);
    }
  }

  record Tracing(
      @Nullable Boolean enabled, @Nullable String otlpEndpoint, @Nullable String serviceName) {
    boolean isOn() {
      return requireNonNullElse(enabled, otlpEndpoint != null);
    }

    String serviceNameOrDefault() {
      return requireNonNullElse(serviceName, "consumer-service");
    }
  }

  Http httpOrDefaults() {
    return requireNonNullElse(http, new Http(null, null));
  }

  Logging loggingOrDefaults() {
    return requireNonNullElse(logging, new Logging(null, null));
  }

  Tracing tracingOrDefaults() {
    return requireNonNullElse(tracing, new Tracing(null, null, null));
  }

  StoreSettings storeOrDefaults() {
    return requireNonNullElse(store, StoreSettings.DEFAULTS);
  }

  Map<String, ConsumerSettings> consumersOrNone() {
    return requireNonNullElse(consumers, Map.of());
  }
}
