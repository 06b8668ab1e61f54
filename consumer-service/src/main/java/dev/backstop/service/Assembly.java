package dev.backstop.service;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.settings.ConsumerFactory;
import dev.backstop.settings.ConsumerSettings;
import dev.backstop.settings.SettingsException;
import dev.backstop.settings.StoreSettings;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Store;
import dev.backstop.triage.Triage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A settings file, checked in full and joined with its handlers. Nothing is connected yet. */
final class Assembly implements AutoCloseable {
  private static final Pattern STORE_URL =
      Pattern.compile("(?s)\\s*(jdbc:postgresql|postgres|postgresql)://.+");
  private static final Pattern HTTP_URL = Pattern.compile("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?");
  private static final Pattern JAVA_NAME =
      Pattern.compile("(?<![\\w.$-])[a-z]+(?:[A-Z][a-z]+)+(?![\\w.(])");
  private static final Pattern ISO_DURATION = Pattern.compile("\\bPT(?:[\\d.]+[HMS])+");

  /**
   * Stands in for a handler that cannot be loaded, so that its other settings are still checked.
   */
  private static final class Missing implements MessageHandler<String> {
    @Override
    public void handle(Message<String> message, HandlerContext ctx) {
      throw new IllegalStateException("a consumer without its handler is never started");
    }
  }

  /** Lets {@code build()} check a consumer before the database is called. */
  private static final class Unconnected implements Store {
    @Override
    public ConsumerStore register(Registration registration) {
      throw new IllegalStateException("not connected");
    }

    @Override
    public Triage triage() {
      throw new IllegalStateException("not connected");
    }
  }

  private final ServiceSettings settings;
  private final Findings findings;
  private final Handlers handlers;
  private final ConsumerFactory factory = new ConsumerFactory();
  private final List<ConsumerBuilder<?>> builders = new ArrayList<>();
  private final Map<String, Map<String, Object>> values = new HashMap<>();

  private Assembly(Path file, ServiceSettings settings, Findings findings) {
    this.settings = settings;
    this.findings = findings;
    this.handlers =
        new Handlers(
            requireNonNull(file.toAbsolutePath().getParent()),
            Objects.requireNonNullElse(settings.classpath(), List.of()),
            findings);
  }

  /**
   * Reads and checks the file.
   *
   * @throws Findings.Refused with everything that is wrong
   */
  static Assembly read(Path file, Map<String, String> environment) {
    Findings findings = new Findings(file);
    Object settings =
        new Binder(environment, findings)
            .bind(YamlFile.parse(file, findings), ServiceSettings.class, "");
    if (settings == null) {
      findings.throwIfAny();
    }
    Assembly assembly = new Assembly(file, (ServiceSettings) requireNonNull(settings), findings);
    try {
      assembly.check();
      findings.throwIfAny();
      return assembly;
    } catch (RuntimeException e) {
      assembly.close();
      throw e;
    }
  }

  ServiceSettings settings() {
    return settings;
  }

  /** What is in force for a consumer, after its handler has had its say. */
  Map<String, Object> valuesOf(String consumer) {
    return requireNonNull(values.get(consumer));
  }

  List<BackstopConsumer> build(
      PostgresStore store, MeterRegistry meters, ObservationRegistry observations) {
    return builders.stream()
        .map(
            builder ->
                builder
                    .store(store)
                    .meterRegistry(meters)
                    .observationRegistry(observations)
                    .build())
        .toList();
  }

  private void check() {
    int port = settings.httpOrDefaults().portOrDefault();
    if (port < 0 || port > 65_535) {
      findings.refuse("http.port", "must be from 1 to 65535, or 0 for any free port");
    }
    String collector = settings.tracingOrDefaults().otlpEndpoint();
    if (collector != null && !HTTP_URL.matcher(collector).matches()) {
      findings.refuse(
          "tracing.otlp-endpoint", "expected a URL such as http://collector:4318/v1/traces");
    }
    checkStore(settings.storeOrDefaults());
    if (settings.consumersOrNone().isEmpty()) {
      findings.refuse("consumers", "needs at least one consumer, under its name");
    }
    settings.consumersOrNone().forEach(this::checkConsumer);
  }

  private void checkStore(StoreSettings store) {
    if (store.url() == null || !STORE_URL.matcher(store.url()).matches()) {
      findings.refuse(
          "store.url",
          "needs a URL such as postgres://HOST:5432/DATABASE or jdbc:postgresql://HOST:5432/DATABASE");
    }
    try {
      store.toBuilder();
    } catch (SettingsException e) {
      refuse(e);
    }
  }

  private void checkConsumer(String name, ConsumerSettings consumer) {
    String key = "consumers." + name;
    if (consumer.joinTransaction() != null) {
      findings.refuse(key + ".join-transaction", "is for Spring Boot only; remove it");
    }
    ConsumerBuilder<?> builder;
    try {
      builder = factory.builder(name, consumer, handler(key + ".handler", consumer.handler()));
    } catch (SettingsException e) {
      refuse(e);
      return;
    } catch (RuntimeException | LinkageError e) {
      findings.refuse(key + ".handler", "configuring it threw " + e);
      return;
    }
    try {
      values.put(name, builder.store(new Unconnected()).build().settings());
      builders.add(builder);
    } catch (IllegalArgumentException e) {
      // A contradiction starts with the name of a setting.
      String message = inFileTerms(String.valueOf(e.getMessage()));
      String setting = key + "." + message.split(" ", 2)[0];
      findings.refuse(findings.isInFile(setting) ? setting : key, message);
    }
  }

  private MessageHandler<?> handler(String key, @Nullable String className) {
    if (className == null) {
      findings.refuse(key, "is required: the full name of a class that implements MessageHandler");
      return new Missing();
    }
    try {
      return handlers.create(className);
    } catch (IllegalArgumentException e) {
      findings.refuse(key, String.valueOf(e.getMessage()));
      return new Missing();
    }
  }

  private void refuse(SettingsException e) {
    e.problems().forEach(problem -> findings.refuse(problem.key(), inFileTerms(problem.message())));
  }

  /**
   * Respells a builder's message: {@code handlerTimeout (PT48H)} as {@code handler-timeout (2d)}.
   */
  private static String inFileTerms(String message) {
    String keys = JAVA_NAME.matcher(message).replaceAll(name -> Words.key(name.group()));
    return ISO_DURATION.matcher(keys).replaceAll(iso -> Values.format(Duration.parse(iso.group())));
  }

  @Override
  public void close() {
    handlers.close();
    factory.close();
  }
}
