package dev.backstop.kafka;

import static java.util.Objects.requireNonNull;

import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The properties of Kafka's clients: our defaults, then the user's, then those we rely on. Where
 * Kafka checks one property against another, our default for either follows the user's other.
 */
final class ClientSettings {
  /** A property that we set. A user may repeat its value, if it has a fixed one. */
  private record Reserved(String name, @Nullable String value, String why) {}

  private static final String REQUEST_TIMEOUT = CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG;
  private static final String API_TIMEOUT = CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG;
  private static final String HEARTBEAT = ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG;
  private static final String SESSION_TIMEOUT = ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG;
  private static final String LINGER = ProducerConfig.LINGER_MS_CONFIG;
  private static final String DELIVERY_TIMEOUT = ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG;

  private static final String BYTES_IN = ByteArrayDeserializer.class.getName();
  private static final String BYTES_OUT = ByteArraySerializer.class.getName();

  private static final Pattern MISSING_CLASS =
      Pattern.compile("Class \\S+ could not be found|No LoginModule found");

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
  private final @Nullable SaslCredentials sasl;

  private ClientSettings(
      @Nullable String bootstrapServers,
      Map<String, Object> user,
      @Nullable Supplier<Credentials> credentials,
      List<Reserved> reserved) {
    if (bootstrapServers == null || bootstrapServers.isBlank()) {
      throw new IllegalArgumentException("bootstrapServers is required, for example host:9092");
    }
    this.bootstrapServers = bootstrapServers;
    this.user = Map.copyOf(user);
    refuse(new Reserved("bootstrap.servers", bootstrapServers, "use bootstrapServers"));
    reserved.forEach(this::refuse);
    sasl = credentials == null ? null : new SaslCredentials(bootstrapServers, credentials, user);
  }

  static ClientSettings reading(
      @Nullable String bootstrapServers,
      Map<String, Object> user,
      @Nullable Supplier<Credentials> credentials) {
    return new ClientSettings(bootstrapServers, user, credentials, CONSUMER);
  }

  static ClientSettings writing(
      @Nullable String bootstrapServers,
      Map<String, Object> user,
      @Nullable Supplier<Credentials> credentials) {
    return new ClientSettings(bootstrapServers, user, credentials, PRODUCER);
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
    return servers().sorted().collect(Collectors.joining(","));
  }

  /** Whether both name one broker. Two spellings of its address cannot be told from two brokers. */
  boolean sharesABrokerWith(ClientSettings other) {
    return servers().anyMatch(other.servers().toList()::contains);
  }

  private Stream<String> servers() {
    return Stream.of(bootstrapServers.split(","))
        .map(server -> server.strip().toLowerCase(Locale.ROOT).replaceFirst("^[^/]*://", ""))
        .filter(server -> !server.isEmpty())
        .distinct();
  }

  /** Whether groups rebalance under the classic protocol, rather than that of KIP-848. */
  boolean classicProtocol() {
    Object protocol = user.getOrDefault(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    return protocol.toString().trim().equalsIgnoreCase("classic");
  }

  Map<String, Object> forConsumer(@Nullable String group) {
    Map<String, Object> defaults = new HashMap<>();
    defaults.put(
        ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
        toInt(Math.max(16 << 20, number(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 0))));
    defaults.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    // A consumer learns of a new partition only when it refreshes its metadata.
    defaults.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 15_000);
    if (classicProtocol()) {
      defaults.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
      // Range is what a group of Spring Kafka or plain consumers has in common with us.
      defaults.put(
          ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
          List.of(CooperativeStickyAssignor.class.getName(), RangeAssignor.class.getName()));
      defaults.put(HEARTBEAT, toInt(Math.min(1_000, number(SESSION_TIMEOUT, 15_000) / 3)));
      // A static member's session is meant to outlast its restart.
      if (!user.containsKey(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)) {
        defaults.put(SESSION_TIMEOUT, toInt(Math.max(15_000, 3 * number(HEARTBEAT, 0))));
      }
    }
    Map<String, Object> properties = over(defaults, CONSUMER);
    if (group != null) {
      properties.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    }
    return properties;
  }

  Map<String, Object> forProducer() {
    long linger = number(LINGER, 0);
    long request = producerRequestMillis();
    return over(
        Map.of(
            LINGER,
            0,
            REQUEST_TIMEOUT,
            toInt(request),
            DELIVERY_TIMEOUT,
            toInt(Math.max(15_000, linger + request + 5_000)),
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            5_000),
        PRODUCER);
  }

  /** How long a sender waits for its receipts: long enough for one request to time out. */
  Duration sendTimeout() {
    return Duration.ofMillis(
        Math.max(20_000, number(LINGER, 0) + producerRequestMillis() + 10_000));
  }

  private long producerRequestMillis() {
    long room = number(DELIVERY_TIMEOUT, Integer.MAX_VALUE) - number(LINGER, 0);
    return number(REQUEST_TIMEOUT, Math.max(1, Math.min(10_000, room)));
  }

  /** Keeps unknown names, which login modules and other plug-ins may read. */
  Map<String, Object> forAdmin() {
    Map<String, Object> properties = over(Map.of(), List.of());
    // Only the admin client refuses a request timeout that is longer than that of the whole call.
    long call = number(API_TIMEOUT, Math.max(10_000, number(REQUEST_TIMEOUT, 0)));
    properties.put(API_TIMEOUT, toInt(call));
    properties.put(REQUEST_TIMEOUT, toInt(Math.min(call, number(REQUEST_TIMEOUT, 30_000))));
    Set<String> foreign = new HashSet<>(ConsumerConfig.configNames());
    foreign.addAll(ProducerConfig.configNames());
    foreign.removeAll(AdminClientConfig.configNames());
    properties.keySet().removeAll(foreign);
    return properties;
  }

  /** The user's value. One that is no number is left for the client to refuse by name. */
  long number(String name, long otherwise) {
    try {
      return Long.parseLong(String.valueOf(user.get(name)).trim());
    } catch (NumberFormatException e) {
      return otherwise;
    }
  }

  private static int toInt(long value) {
    return (int) Math.min(Integer.MAX_VALUE, value);
  }

  /** Makes a client, and digs out the reason if its properties are wrong. */
  <T> T create(Supplier<T> client) {
    if (sasl != null) {
      sasl.requireReadable();
    }
    try {
      return client.get();
    } catch (KafkaException e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      String reason = String.valueOf(root.getMessage()).replaceFirst("\\.$", "");
      String remedy =
          MISSING_CLASS.matcher(reason).find()
              ? "Put the plug-in on the class path (for redrive-cli and consumer-service, in BACKSTOP_CLASSPATH)"
              : "Check the address and the properties";
      throw new BackstopException(
          "Cannot make a client for Kafka at %s: %s. %s."
              .formatted(bootstrapServers, reason, remedy),
          e);
    }
  }

  private Map<String, Object> over(Map<String, Object> defaults, List<Reserved> reserved) {
    Map<String, Object> properties = new HashMap<>(defaults);
    properties.putAll(user);
    if (sasl != null) {
      properties.putAll(sasl.properties());
    }
    properties.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
    for (Reserved property : reserved) {
      if (property.value != null) {
        properties.put(property.name, property.value);
      }
    }
    return properties;
  }
}
