package dev.backstop.benchmarks.chaos;

import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;

/** The process of one Kafka node, which is both broker and controller. */
public final class KafkaMain {
  private static final String CLUSTER_ID = new Uuid(1, 1).toString();

  private KafkaMain() {}

  /** Takes the path of the node's properties. */
  public static void main(String[] args) throws Exception {
    Jvms.haltWithParent();
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(Path.of(args[0]))) {
      properties.load(reader);
    }
    String data = properties.getProperty("log.dirs");
    new Formatter()
        .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
        .setNodeId(Integer.parseInt(properties.getProperty("node.id")))
        .setClusterId(CLUSTER_ID)
        .setControllerListenerName(properties.getProperty("controller.listener.names"))
        .setMetadataLogDirectory(data)
        .addDirectory(data)
        .setIgnoreFormatted(true)
        .run();
    KafkaRaftServer server =
        new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
    server.startup();
    server.awaitShutdown();
  }
}
