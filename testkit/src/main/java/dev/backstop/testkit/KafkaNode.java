package dev.backstop.testkit;

import dev.backstop.testkit.internal.Loopback;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.jspecify.annotations.Nullable;

/** A KRaft node that is both broker and controller. Its owner serializes all calls. */
final class KafkaNode {
  private static final int NODE_ID = 1;
  private static final String CONTROLLER = "CONTROLLER";

  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("process.roles", "broker,controller"),
          Map.entry("auto.create.topics.enable", "false"),
          Map.entry("message.max.bytes", Integer.toString(64 << 20)),
          // One node holds one replica.
          Map.entry("offsets.topic.replication.factor", "1"),
          Map.entry("transaction.state.log.replication.factor", "1"),
          Map.entry("transaction.state.log.min.isr", "1"),
          Map.entry("share.coordinator.state.topic.replication.factor", "1"),
          Map.entry("share.coordinator.state.topic.min.isr", "1"),
          // Quick to start and stop, and small.
          Map.entry("offsets.topic.num.partitions", "1"),
          Map.entry("transaction.state.log.num.partitions", "1"),
          Map.entry("broker.heartbeat.interval.ms", "250"),
          Map.entry("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20)),
          Map.entry("log.index.size.max.bytes", Integer.toString(1 << 20)),
          // The only broker is not to be fenced because the machine is busy.
          Map.entry("broker.session.timeout.ms", "60000"),
          // Quick to rebalance, under the classic protocol and under KIP-848.
          Map.entry("group.initial.rebalance.delay.ms", "0"),
          Map.entry("group.min.session.timeout.ms", "500"),
          Map.entry("group.consumer.min.heartbeat.interval.ms", "100"),
          Map.entry("group.consumer.heartbeat.interval.ms", "500"),
          Map.entry("group.consumer.min.session.timeout.ms", "1000"),
          Map.entry("group.consumer.session.timeout.ms", "10000"));

  private final String logs;
  private final Properties properties = new Properties();
  private @Nullable KafkaRaftServer server;

  KafkaNode(Path directory, int port, Map<String, String> overrides) {
    logs = directory.resolve("logs").toString();
    String controller = Loopback.HOST + ":" + Loopback.freePort();
    properties.putAll(DEFAULTS);
    properties.put("node.id", Integer.toString(NODE_ID));
    properties.put("log.dirs", logs);
    properties.put("controller.listener.names", CONTROLLER);
    properties.put("controller.quorum.voters", NODE_ID + "@" + controller);
    properties.putAll(overrides);
    String listeners = overrides.getOrDefault("listeners", "");
    properties.put(
        "listeners",
        "PLAINTEXT://%s:%s,%s://%s".formatted(Loopback.HOST, port, CONTROLLER, controller)
            + (listeners.isEmpty() ? "" : "," + listeners));
    if (!listeners.isEmpty()) {
      properties.putIfAbsent(
          "listener.security.protocol.map",
          "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,"
              + "SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL");
    }
  }

  void format() {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
          .setNodeId(NODE_ID)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName(CONTROLLER)
          .setMetadataLogDirectory(logs)
          .addDirectory(logs)
          .run();
    } catch (Exception e) {
      throw new IllegalStateException("Kafka could not format " + logs + ": " + e.getMessage(), e);
    }
  }

  void start() {
    server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
    server.startup();
  }

  void stop() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }
}
