package dev.backstop.settings.spi;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.settings.ConfiguresConsumer;
import dev.backstop.settings.SettingsException;
import dev.backstop.spi.Destination;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingValues;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Joins settings and handlers into consumers, without calling a broker. It owns the SQS clients
 * that it makes, so close it after the consumers. Not thread-safe.
 */
public final class ConsumerConfigurer implements AutoCloseable {
  private final Function<Class<?>, @Nullable Object> applicationClients;
  private @Nullable SqsConfigurer sqs;

  /**
   * One that prefers the application's clients, and never closes them.
   *
   * @param applicationClients gives the application's object of a type, or null. It is asked for an
   *     {@code SqsClient} unless the settings name a region or an endpoint.
   */
  public ConsumerConfigurer(Function<Class<?>, @Nullable Object> applicationClients) {
    this.applicationClients = applicationClients;
  }

  /**
   * A builder that lacks only its store.
   *
   * @param settings those of the {@link ConsumerSection}
   * @throws SettingsException listing every setting that is refused
   */
  public <T> ConsumerBuilder<T> builder(
      String name, SettingValues settings, GivenHandler<T> handler) {
    RefusedSettings refused = new RefusedSettings("consumers." + name);
    Decoder<T> decoder = decoder(settings, handler, refused);
    ConsumerBuilder<T> consumer;
    try {
      consumer = BackstopConsumer.builder(name, decoder);
    } catch (IllegalArgumentException e) {
      refused.add("", String.valueOf(e.getMessage()));
      consumer = BackstopConsumer.builder("unnamed", decoder);
    }
    configure(consumer, settings, handler, refused);
    refused.throwIfAny();
    return consumer;
  }

  @Override
  public void close() {
    if (sqs != null) {
      sqs.close();
    }
  }

  private <T> Decoder<T> decoder(
      SettingValues settings, GivenHandler<T> handler, RefusedSettings refused) {
    try {
      Decoder<T> decoder = HandlerDecoders.of(handler);
      if (sourceOf(settings, ConsumerSection.SQS).get(SqsSection.UNWRAP_SNS)) {
        requireSqs();
        return SqsConfigurer.unwrapSns(decoder);
      }
      return decoder;
    } catch (IllegalArgumentException e) {
      refused.add("handler", String.valueOf(e.getMessage()));
      // Never runs: it lets the other settings be checked.
      return bytes -> {
        throw e;
      };
    }
  }

  private <T> void configure(
      ConsumerBuilder<T> consumer,
      SettingValues settings,
      GivenHandler<T> handler,
      RefusedSettings refused) {
    refused.attempt("batch", () -> handler.addTo(consumer, settings.given(ConsumerSection.BATCH)));
    Map<String, SettingValues> named =
        Objects.requireNonNullElse(settings.given(ConsumerSection.PUBLISHES_TO), Map.of());
    Map<String, Destination> destinations = new LinkedHashMap<>();
    named.forEach(
        (name, to) ->
            refused.attempt(
                "publishes-to." + name, () -> destinations.put(name, destination(to, settings))));
    ConfiguresConsumer<T> configurable = handler.configurable();
    refused.attempt("handler", () -> configurable.configure(consumer));
    if (destinations.size() == named.size()) {
      refused.attempt(
          "publishes-to", () -> configurable.useDestinations(name -> find(destinations, name)));
    }
    consumer.publishesTo(destinations.values().toArray(Destination[]::new));
    refused.apply(
        settings,
        ConsumerSection.COPY_DEAD_LETTERS_TO,
        to -> consumer.copyDeadLettersTo(destination(to, settings)));
    setSource(consumer, settings, refused);
    // After the handler's configure(), so that the file wins.
    refused.apply(
        settings, ConsumerSection.RETRY, retry -> consumer.retry(RetrySection.toPolicy(retry)));
    for (Setting<?> setting : PlainSettings.SECTION.byKey().values()) {
      setPlain(consumer, setting, settings, refused);
    }
  }

  private void setSource(
      ConsumerBuilder<?> consumer, SettingValues settings, RefusedSettings refused) {
    if ((settings.given(ConsumerSection.KAFKA) == null)
        == (settings.given(ConsumerSection.SQS) == null)) {
      refused.add("", "a consumer needs exactly one source: kafka or sqs");
    }
    refused.apply(
        settings,
        ConsumerSection.KAFKA,
        kafka -> {
          requireKafka();
          consumer.source(KafkaConfigurer.source(kafka));
        });
    refused.apply(
        settings,
        ConsumerSection.SQS,
        queue -> consumer.source(sqs().source(queue, refused.under(ConsumerSection.SQS))));
  }

  private static <V> void setPlain(
      ConsumerBuilder<?> consumer,
      Setting<V> setting,
      SettingValues settings,
      RefusedSettings refused) {
    refused.apply(settings, setting, value -> consumer.set(setting, value));
  }

  private static SettingValues sourceOf(SettingValues settings, Setting<SettingValues> broker) {
    return Objects.requireNonNullElse(settings.given(broker), SettingValues.NONE);
  }

  private static Destination find(Map<String, Destination> destinations, String name) {
    Destination destination = destinations.get(name);
    if (destination == null) {
      throw new IllegalArgumentException(
          "the handler publishes to %s; add publishes-to.%s with a topic or a queue-url"
              .formatted(name, name));
    }
    return destination;
  }

  /**
   * The destination that the values of a {@link DestinationSection} describe.
   *
   * @param settings those of its consumer, whose source gives what it leaves out
   * @throws IllegalArgumentException if they contradict each other
   */
  public Destination destination(SettingValues to, SettingValues settings) {
    boolean isTopic = to.given(DestinationSection.TOPIC) != null;
    if (isTopic == (to.given(DestinationSection.QUEUE_URL) != null)) {
      throw new IllegalArgumentException("a destination needs exactly one of topic and queue-url");
    }
    if (isTopic) {
      refuseIfGiven(to, DestinationSection.REGION, "a queue, not a topic");
      refuseIfGiven(to, DestinationSection.START_TIMEOUT, "a queue, not a topic");
      requireKafka();
      return KafkaConfigurer.destination(to, sourceOf(settings, ConsumerSection.KAFKA));
    }
    refuseIfGiven(to, DestinationSection.BOOTSTRAP_SERVERS, "a topic, not a queue");
    refuseIfGiven(to, DestinationSection.PROPERTIES, "a topic, not a queue");
    CredentialFiles.OF_KAFKA.forEach(setting -> refuseIfGiven(to, setting, "a topic, not a queue"));
    return sqs().destination(to, sourceOf(settings, ConsumerSection.SQS));
  }

  private static void refuseIfGiven(SettingValues values, Setting<?> setting, String isFor) {
    if (values.given(setting) != null) {
      throw new IllegalArgumentException("%s is for %s; remove it".formatted(setting.key(), isFor));
    }
  }

  private SqsConfigurer sqs() {
    if (sqs == null) {
      requireSqs();
      sqs = new SqsConfigurer(applicationClients);
    }
    return sqs;
  }

  private static void requireKafka() {
    require("dev.backstop.kafka.KafkaSource", "kafka-adapter");
  }

  private static void requireSqs() {
    require("dev.backstop.sqs.SqsSource", "sqs-adapter");
  }

  private static void require(String className, String artifact) {
    try {
      Class.forName(className, false, ConsumerConfigurer.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException("add the dependency dev.backstop:" + artifact, e);
    }
  }
}
