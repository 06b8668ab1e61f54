package dev.backstop.service;

import static java.util.Objects.requireNonNull;

import dev.backstop.RetryPolicy;
import dev.backstop.settings.ConsumerSettings;
import dev.backstop.settings.RetrySettings;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Prints the settings in force as YAML, with defaults and without secrets. */
final class EffectiveSettings {
  private static final String HIDDEN = "(hidden)";
  private static final Pattern USER_INFO = Pattern.compile("(?s)(://[^:/@?]*:).*@");
  private static final Pattern PARAMETER =
      Pattern.compile("(?s)([?&](?!(?:user|ssl|sslmode)=)[^=&]*=)[^&]*");
  private static final Map<String, Object> STORE_DEFAULTS =
      Map.of(
          "pool-size", 16, "connection-timeout", "5s", "schema", "backstop", "migrations", "apply");
  private static final Map<String, Object> SQS_DEFAULTS =
      Map.of("visibility-timeout", "30s", "wait-time", "1s", "unwrap-sns", false);

  private EffectiveSettings() {}

  static String print(Assembly assembly) {
    ServiceSettings settings = assembly.settings();
    ServiceSettings.Http http = settings.httpOrDefaults();
    ServiceSettings.Logging logging = settings.loggingOrDefaults();
    ServiceSettings.Tracing tracing = settings.tracingOrDefaults();
    Map<String, Object> consumers = new LinkedHashMap<>();
    settings
        .consumersOrNone()
        .forEach(
            (name, consumer) ->
                consumers.put(name, consumer(name, consumer, assembly.valuesOf(name))));

    Map<String, Object> all = new LinkedHashMap<>();
    all.put("classpath", Objects.requireNonNullElse(settings.classpath(), List.of()));
    all.put(
        "http", section(http, Map.of("host", http.hostOrDefault(), "port", http.portOrDefault())));
    all.put("logging", section(logging, Map.of("level", logging.levelOrDefault())));
    all.put(
        "tracing",
        section(
            tracing,
            Map.of("enabled", tracing.isOn(), "service-name", tracing.serviceNameOrDefault())));
    all.put("store", section(settings.storeOrDefaults(), STORE_DEFAULTS));
    all.put("consumers", consumers);

    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setSplitLines(false);
    return new Yaml(options).dump(all);
  }

  private static Map<String, Object> consumer(
      String name, ConsumerSettings consumer, Map<String, Object> inForce) {
    Map<String, Object> defaults = new HashMap<>();
    inForce.forEach((setting, value) -> defaults.put(Words.key(setting), value));
    Map<String, Object> section = section(consumer, defaults);
    section.put("retry", plain("retry", requireNonNull(inForce.get("retry"))));
    if (consumer.kafka() != null) {
      section.put(
          "kafka", section(consumer.kafka(), Map.of("group-id", name, "start-from", "earliest")));
    }
    if (consumer.sqs() != null) {
      section.put("sqs", section(consumer.sqs(), SQS_DEFAULTS));
    }
    return section;
  }

  private static Map<String, Object> section(Record record, Map<String, Object> defaults) {
    Map<String, Object> section = new LinkedHashMap<>();
    Binder.components(record.getClass())
        .forEach(
            (key, component) ->
                read(record, component)
                    .or(() -> Optional.ofNullable(defaults.get(key)))
                    .ifPresent(value -> section.put(key, plain(key, value))));
    return section;
  }

  private static Object plain(String key, Object value) {
    if (key.equals("password")) {
      return HIDDEN;
    } else if (value instanceof Record record) {
      return section(record, Map.of());
    } else if (value instanceof RetryPolicy retry) {
      return section(
          new RetrySettings(retry.initialDelay(), retry.maxDelay(), retry.maxAttempts()), Map.of());
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      map.forEach(
          (name, entry) ->
              entries.put(
                  name,
                  key.equals("properties") && mayBeSecret(name.toString())
                      ? HIDDEN
                      : plain("", entry)));
      return entries;
    } else if (value instanceof Duration duration) {
      return Values.format(duration);
    } else if (value instanceof Enum<?> constant) {
      return Words.value(constant);
    } else if (value instanceof String text && text.contains("://")) {
      return PARAMETER
          .matcher(USER_INFO.matcher(text).replaceAll("$1" + HIDDEN + "@"))
          .replaceAll("$1" + HIDDEN);
    }
    return value;
  }

  /** Only what Kafka knows and does not call a password is shown: plug-ins have secrets too. */
  private static boolean mayBeSecret(String property) {
    return Stream.of(ConsumerConfig.configDef(), ProducerConfig.configDef())
        .map(definition -> definition.configKeys().get(property))
        .noneMatch(known -> known != null && known.type != ConfigDef.Type.PASSWORD);
  }

  private static Optional<Object> read(Record record, RecordComponent component) {
    try {
      return Optional.ofNullable(component.getAccessor().invoke(record));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read " + component, e);
    }
  }
}
