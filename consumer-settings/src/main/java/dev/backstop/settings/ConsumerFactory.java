package dev.backstop.settings;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.spi.Destination;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Joins settings and handlers into consumers, without calling a broker. It owns the SQS clients
 * that it makes, so close it after the consumers. Not thread-safe.
 */
public final class ConsumerFactory implements AutoCloseable {
  private final Function<Class<?>, @Nullable Object> applicationClients;
  private @Nullable SqsParts sqs;

  /** A factory that makes its own clients. */
  public ConsumerFactory() {
    this(type -> null);
  }

  /**
   * A factory that prefers the application's clients, and never closes them.
   *
   * @param applicationClients gives the application's object of a type, or null. It is asked for an
   *     {@code SqsClient} unless the settings name a region or an endpoint.
   */
  public ConsumerFactory(Function<Class<?>, @Nullable Object> applicationClients) {
    this.applicationClients = applicationClients;
  }

  /**
   * A builder that lacks only its store.
   *
   * @throws SettingsException listing every setting that is refused
   */
  public <T> ConsumerBuilder<T> builder(
      String name, ConsumerSettings settings, MessageHandler<T> handler) {
    return builder(name, settings, handler, handler.getClass());
  }

  /**
   * Like {@link #builder(String, ConsumerSettings, MessageHandler)}, for a lambda or a proxy, whose
   * class does not tell the payload's type.
   *
   * @param handlerType the handler's declared type, such as {@code MessageHandler<Payment>}
   */
  public <T> ConsumerBuilder<T> builder(
      String name, ConsumerSettings settings, MessageHandler<T> handler, Type handlerType) {
    Problems problems = new Problems("consumers." + name);
    Decoder<T> decoder = decoder(settings, handler, handlerType, problems);
    ConsumerBuilder<T> consumer;
    try {
      consumer = BackstopConsumer.builder(name, decoder);
    } catch (IllegalArgumentException e) {
      problems.add("", String.valueOf(e.getMessage()));
      consumer = BackstopConsumer.builder("unnamed", decoder);
    }
    configure(consumer.handler(handler), settings, handler, problems);
    problems.throwIfAny();
    return consumer;
  }

  @Override
  public void close() {
    if (sqs != null) {
      sqs.close();
    }
  }

  private <T> Decoder<T> decoder(
      ConsumerSettings settings, MessageHandler<T> handler, Type handlerType, Problems problems) {
    try {
      Decoder<T> decoder = Decoders.of(handler, handlerType);
      if (settings.sqs() != null && Boolean.TRUE.equals(settings.sqs().unwrapSns())) {
        requireSqs();
        return SqsParts.unwrapSns(decoder);
      }
      return decoder;
    } catch (IllegalArgumentException e) {
      problems.add("handler", String.valueOf(e.getMessage()));
      // Never runs: it lets the other settings be checked.
      return bytes -> {
        throw e;
      };
    }
  }

  private <T> void configure(
      ConsumerBuilder<T> consumer,
      ConsumerSettings settings,
      MessageHandler<T> handler,
      Problems problems) {
    Map<String, DestinationSettings> named =
        Objects.requireNonNullElse(settings.publishesTo(), Map.of());
    Map<String, Destination> destinations = new LinkedHashMap<>();
    named.forEach(
        (name, to) ->
            problems.attempt(
                "publishes-to." + name, () -> destinations.put(name, destination(to, settings))));
    if (handler instanceof ConfigurableHandler<T> configurable) {
      problems.attempt("handler", () -> configurable.configure(consumer));
      if (destinations.size() == named.size()) {
        problems.attempt(
            "publishes-to", () -> configurable.useDestinations(name -> find(destinations, name)));
      }
    }
    consumer.publishesTo(destinations.values().toArray(Destination[]::new));
    problems.set(
        "copy-dead-letters-to",
        settings.copyDeadLettersTo(),
        to -> consumer.copyDeadLettersTo(destination(to, settings)));
    if ((settings.kafka() == null) == (settings.sqs() == null)) {
      problems.add("", "a consumer needs exactly one source: kafka or sqs");
    }
    problems.set(
        "kafka",
        settings.kafka(),
        kafka -> {
          requireKafka();
          consumer.source(KafkaParts.source(kafka));
        });
    problems.set("sqs", settings.sqs(), queue -> consumer.source(sqs().source(queue, problems)));
    settings.tune(consumer, problems);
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

  private Destination destination(DestinationSettings to, ConsumerSettings settings) {
    String queueUrl = to.queueUrl();
    if ((to.topic() == null) == (queueUrl == null)) {
      throw new IllegalArgumentException("a destination needs exactly one of topic and queue-url");
    }
    if (queueUrl == null) {
      if (to.region() != null) {
        throw new IllegalArgumentException("region is for a queue, not a topic; remove it");
      }
      requireKafka();
      return KafkaParts.destination(to, settings.kafka());
    }
    if (to.bootstrapServers() != null || to.properties() != null) {
      throw new IllegalArgumentException(
          "bootstrap-servers and properties are for a topic, not a queue; remove them");
    }
    return sqs().destination(queueUrl, to.region(), settings.sqs());
  }

  private SqsParts sqs() {
    if (sqs == null) {
      requireSqs();
      sqs = new SqsParts(applicationClients);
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
      Class.forName(className, false, ConsumerFactory.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException("add the dependency dev.backstop:" + artifact, e);
    }
  }
}
