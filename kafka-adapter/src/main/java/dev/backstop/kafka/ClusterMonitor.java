package dev.backstop.kafka;

import dev.backstop.spi.OngoingFailures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the cluster from a thread of its own, for what a consumer cannot see: whether a silent
 * broker is there, the backlog of the whole group, and topics that were created anew.
 */
final class ClusterMonitor implements AutoCloseable {
  private static final String DESCRIBE = "see its topics";
  private static final long INTERVAL_SECONDS = 5;

  private final ClusterAdmin cluster;
  private final String group;
  private final List<String> topics;
  private final KafkaMeters meters;
  private final OngoingFailures failures;
  private final Map<String, Uuid> topicIds = new HashMap<>();
  private final Queue<String> recreated = new ConcurrentLinkedQueue<>();
  private final ScheduledExecutorService thread;

  ClusterMonitor(
      ClusterAdmin cluster,
      String group,
      List<TopicDescription> topics,
      KafkaMeters meters,
      OngoingFailures failures,
      ThreadFactory threads) {
    this.cluster = cluster;
    this.group = group;
    this.topics = topics.stream().map(TopicDescription::name).toList();
    this.meters = meters;
    this.failures = failures;
    topics.forEach(topic -> topicIds.put(topic.name(), topic.topicId()));
    thread = Executors.newSingleThreadScheduledExecutor(threads);
  }

  void start() {
    thread.scheduleWithFixedDelay(this::look, 0, INTERVAL_SECONDS, TimeUnit.SECONDS);
  }

  /** A topic whose id has changed since the last call, or null. */
  @Nullable String nextRecreated() {
    return recreated.poll();
  }

  private void look() {
    try {
      List<TopicDescription> described = cluster.describe(topics);
      for (TopicDescription topic : described) {
        Uuid before = topicIds.put(topic.name(), topic.topicId());
        if (!topic.topicId().equals(before) && !Uuid.ZERO_UUID.equals(before)) {
          recreated.add(topic.name());
        }
      }
      meters.backlog((double) backlog(ClusterAdmin.partitions(described)));
      failures.clear(DESCRIBE);
    } catch (RuntimeException e) {
      if (!thread.isShutdown()) {
        meters.backlog(Double.NaN);
        failures.report(DESCRIBE, String.valueOf(e.getMessage()));
      }
    }
  }

  private long backlog(Set<TopicPartition> partitions) {
    Map<TopicPartition, Long> committed = cluster.committed(group);
    Map<TopicPartition, Long> beginnings = cluster.offsets(partitions, OffsetSpec.earliest());
    long backlog = 0;
    for (var end : cluster.offsets(beginnings.keySet(), OffsetSpec.latest()).entrySet()) {
      long from =
          Math.max(
              committed.getOrDefault(end.getKey(), 0L), beginnings.getOrDefault(end.getKey(), 0L));
      backlog += Math.max(0, end.getValue() - from);
    }
    return backlog;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    cluster.close();
  }
}
