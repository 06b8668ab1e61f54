package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The properties of Kafka's clients: our defaults, then the user's, then those we rely on. */
final class ClientSettings {
  /** A property that we set. A user may repeat its value, if it has a fixed one. */
  private record Reserved(String name, @Nullable String value, String why) {}

  private static final String BYTES_IN = ByteArrayDeserializer.class.getName();
  private static final String BYTES_OUT = ByteArraySerializer.class.getName();

  private static final List<Reserved> CONSUMER =
      List.of(
          new Reserved("enable.auto.commit", "false", "it would commit unfinished records"),
          new Reserved("isolation.level", "read_committed", "aborted records would be handled"),
          new Reserved("auto.offset.reset", "none", "it hides lost records; use startFrom"),
          new Reserved("allow.auto.create.topics", "false", "a mistyped topic would be created"),
          new Reserved("key.deserializer", BYTES_IN, "keys are kept as bytes"),
          new Reserved("value.deserializer", BYTES_IN, "use KafkaDecoder.of(deserializer)"),
          new Reserved("group.id", null, "use groupId"));

  private static final List<Reserved> PRODUCER =
      List.of(
          new Reserved("acks", "all", "a sent message could be lost"),
          new Reserved("enable.idempotence", "true", "retries could reorder messages"),
          new Reserved("transactional.id", null, "the outbox is the transaction"),
          new Reserved("partitioner.ignore.keys", "false", "a key's messages would lose order"),
          new Reserved("key.serializer", BYTES_OUT, "keys are given as bytes"),
          new Reserved("value.serializer", BYTES_OUT, "payloads are given as bytes"));

  private final String bootstrapServers;
  private final Map<String, Object> user;

  private ClientSettings(
      @Nullable String bootstrapServers, Map<String, Object> user, List<Reserved> reserved) {
    if (bootstrapServers == null || bootstrapServers.isBlank()) {
      throw new IllegalArgumentException("bootstrapServers is required, for example host:9092");
    }
    this.bootstrapServers = bootstrapServers;
    this.user = Map.copyOf(user);
    refuse(new Reserved("bootstrap.servers", bootstrapServers, "use bootstrapServers"));
    reserved.forEach(this::refuse);
  }

  static ClientSettings reading(@Nullable String bootstrapServers, Map<String, Object> user) {
    return new ClientSettings(bootstrapServers, user, CONSUMER);
  }

  static ClientSettings writing(@Nullable String bootstrapServers, Map<String, Object> user) {
    return new ClientSettings(bootstrapServers, user, PRODUCER);
  }

  /** Copies a builder's argument, naming any property that has no value. */
  static void copy(Map<String, ?> from, Map<String, Object> to) {
    from.forEach(
        (name, value) ->
            to.put(name, requireNonNull(value, "Kafka property " + name + " is null")));
  }

  private void refuse(Reserved reserved) {
    Object given = user.get(reserved.name);
    String text = given instanceof Class<?> type ? type.getName() : String.valueOf(given).trim();
    if (given != null && !text.equalsIgnoreCase(reserved.value)) {
      throw new IllegalArgumentException(
          "Remove the Kafka property %s=%s: %s".formatted(reserved.name, text, reserved.why));
    }
  }

  String bootstrapServers() {
    return bootstrapServers;
  }

  /** The brokers in one spelling, whatever their order, case, spacing or listener prefix. */
  String cluster() {
    return Stream.of(bootstrapServers.split(","))
        .map(server -> server.strip().toLowerCase(Locale.ROOT).replaceFirst("^[^/]*://", ""))
        .filter(server -> !server.isEmpty())
        .distinct()
        .sorted()
        .collect(Collectors.joining(","));
  }

  Map<String, Object> forConsumer(String group) {
    Map<String, Object> defaults = new HashMap<>();
    defaults.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 16 << 20);
    defaults.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    String protocol = user.getOrDefault(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic").toString();
    if (protocol.trim().equalsIgnoreCase("classic")) {
      defaults.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
      // Range is what a group of Spring Kafka or plain consumers has in common with us.
      defaults.put(
          ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
          List.of(CooperativeStickyAssignor.class.getName(), RangeAssignor.class.getName()));
      defaults.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
      // A static member's session is meant to outlast its restart.
      if (!user.containsKey(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)) {
        defaults.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 15_000);
      }
    }
    Map<String, Object> properties = over(defaults, CONSUMER);
    properties.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    return properties;
  }

  Map<String, Object> forProducer() {
    return over(
        Map.of(
            ProducerConfig.LINGER_MS_CONFIG,
            0,
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
            15_000,
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            5_000,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
            10_000),
        PRODUCER);
  }

  /** Keeps unknown names, which login modules and other plug-ins may read. */
  Map<String, Object> forAdmin() {
    Map<String, Object> properties = over(Map.of(), List.of());
    Set<String> foreign = new HashSet<>(ConsumerConfig.configNames());
    foreign.addAll(ProducerConfig.configNames());
    foreign.removeAll(AdminClientConfig.configNames());
    properties.keySet().removeAll(foreign);
    return properties;
  }

  /** Makes a client, and digs out the reason if its properties are wrong. */
  <T> T create(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      throw new BackstopException(
          "Cannot make a client for Kafka at %s: %s. Check the address and the properties."
              .formatted(bootstrapServers, root.getMessage()),
          e);
    }
  }

  private Map<String, Object> over(Map<String, Object> defaults, List<Reserved> reserved) {
    Map<String, Object> properties = new HashMap<>(defaults);
    properties.putAll(user);
    properties.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
    for (Reserved property : reserved) {
      if (property.value != null) {
        properties.put(property.name, property.value);
      }
    }
    return properties;
  }
}
