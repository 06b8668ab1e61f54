package dev.backstop.benchmarks.chaos;

import static java.util.Objects.requireNonNull;

import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.testkit.internal.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;

/**
 * Three Kafka nodes, each a process. They and the load use one listener; consumers use another,
 * which each node advertises at its proxy.
 */
final class KafkaCluster implements AutoCloseable {
  static final int NODES = 3;

  private static final String SETTINGS =
      """
      process.roles=broker,controller
      controller.listener.names=CONTROLLER
      inter.broker.listener.name=DIRECT
      listener.security.protocol.map=CONTROLLER:PLAINTEXT,DIRECT:PLAINTEXT,PROXIED:PLAINTEXT
      auto.create.topics.enable=false
      min.insync.replicas=2
      offsets.topic.num.partitions=1
      group.initial.rebalance.delay.ms=0
      broker.heartbeat.interval.ms=1000
      broker.session.timeout.ms=6000
      initial.broker.registration.timeout.ms=300000
      leader.imbalance.check.interval.seconds=10
      controller.quorum.fetch.timeout.ms=4000
      num.network.threads=1
      num.io.threads=2
      background.threads=2
      log.cleaner.dedupe.buffer.size=4194304
      log.index.size.max.bytes=1048576
      """;

  private record Node(int id, int direct, int controller, int proxied, FaultProxy proxy) {}

  private final Jvms jvms;
  private final Path directory;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
  private final List<String> topics = new CopyOnWriteArrayList<>();
  private final Admin admin;

  /** Starts the nodes and does not wait for them. */
  KafkaCluster(Jvms jvms, Path directory) throws IOException {
    this.jvms = jvms;
    this.directory = directory;
    for (int id = 0; id < NODES; id++) {
      int proxied = Loopback.freePort();
      nodes.add(
          new Node(
              id, Loopback.freePort(), Loopback.freePort(), proxied, FaultProxy.start(proxied)));
    }
    for (Node node : nodes) {
      Files.writeString(file(node.id(), ".properties"), settings(node));
      start(node.id());
    }
    admin =
        Admin.create(
            Map.of(
                "bootstrap.servers",
                direct(),
                "default.api.timeout.ms",
                10_000,
                "request.timeout.ms",
                5_000));
  }

  String direct() {
    return join(node -> address(node.direct()));
  }

  String proxied() {
    return join(node -> address(node.proxy().port()));
  }

  List<FaultProxy> proxies() {
    return nodes.stream().map(Node::proxy).toList();
  }

  Admin admin() {
    return admin;
  }

  void createTopic(String name, int partitions) throws InterruptedException, TimeoutException {
    Await.until(
        "Kafka to create " + name,
        () -> {
          try {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) NODES))).all().get();
            return true;
          } catch (ExecutionException e) {
            return e.getCause() instanceof TopicExistsException;
          }
        });
    topics.add(name);
  }

  void kill(int id) throws InterruptedException {
    requireNonNull(processes.get(id)).destroyForcibly().waitFor();
  }

  void start(int id) throws IOException {
    processes.put(
        id,
        jvms.start(
            KafkaMain.class,
            List.of(file(id, ".properties").toString()),
            Map.of(),
            file(id, ".log")));
  }

  /** Returns once every node answers and has every partition, so that the next may be killed. */
  void awaitInSync() throws InterruptedException, TimeoutException {
    Await.until(
        "Kafka's replicas to be in sync",
        () ->
            admin
                        .describeLogDirs(nodes.stream().map(Node::id).toList())
                        .allDescriptions()
                        .get()
                        .size()
                    == NODES
                && admin.describeTopics(topics).allTopicNames().get().values().stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .allMatch(partition -> partition.isr().size() == NODES));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    proxies().forEach(FaultProxy::close);
    processes.values().forEach(Process::destroyForcibly);
  }

  private String settings(Node node) {
    return SETTINGS
        + String.join(
            "\n",
            "node.id=" + node.id(),
            "log.dirs=" + file(node.id(), "-data"),
            "controller.quorum.voters="
                + join(voter -> voter.id() + "@" + address(voter.controller())),
            "listeners=DIRECT://%s,PROXIED://%s,CONTROLLER://%s"
                .formatted(
                    address(node.direct()), address(node.proxied()), address(node.controller())),
            "advertised.listeners=DIRECT://%s,PROXIED://%s"
                .formatted(address(node.direct()), address(node.proxy().port())));
  }

  private Path file(int id, String suffix) {
    return directory.resolve("kafka-node-" + id + suffix);
  }

  private String join(Function<Node, String> part) {
    return nodes.stream().map(part).collect(Collectors.joining(","));
  }

  private static String address(int port) {
    return Loopback.HOST + ":" + port;
  }
}
