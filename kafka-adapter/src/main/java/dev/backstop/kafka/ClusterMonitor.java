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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at the cluster from a thread of its own, for what a consumer cannot see: whether a silent
 * broker is there, the backlog of the whole group, and topics that were created anew or grew.
 */
final class ClusterMonitor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ClusterMonitor.class);
  private static final String DESCRIBE = "see its topics";
  private static final long INTERVAL_SECONDS = 5;

  private final ClusterAdmin cluster;
  private final String group;
  private final List<String> topics;
  private final KafkaMeters meters;
  private final OngoingFailures failures;
  private final Map<String, Uuid> topicIds = new HashMap<>();
  private final Map<String, Integer> partitionCounts = new HashMap<>();
  private final Queue<String> recreated = new ConcurrentLinkedQueue<>();
  private final ScheduledExecutorService thread;

  ClusterMonitor(
      ClusterAdmin cluster,
      String group,
      List<TopicDescription> topics,
      Set<TopicPartition> committed,
      KafkaMeters meters,
      OngoingFailures failures,
      ThreadFactory threads) {
    this.cluster = cluster;
    this.group = group;
    this.topics = topics.stream().map(TopicDescription::name).toList();
    this.meters = meters;
    this.failures = failures;
    topics.forEach(topic -> topicIds.put(topic.name(), topic.topicId()));
    // A group commits to every partition that it is given, so this shows growth while it was down.
    committed.forEach(
        known -> partitionCounts.merge(known.topic(), known.partition() + 1, Math::max));
    topics.forEach(topic -> partitionCounts.putIfAbsent(topic.name(), topic.partitions().size()));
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
          partitionCounts.remove(topic.name());
        }
        warnIfGrown(topic);
      }
      meters.backlog((double) backlog(ClusterAdmin.partitions(described)));
      failures.clear(DESCRIBE);
    } catch (RuntimeException e) {
      if (!thread.isShutdown()) {
        cluster.disconnect();
        meters.backlog(Double.NaN);
        failures.report(DESCRIBE, String.valueOf(e.getMessage()));
      }
    }
  }

  private void warnIfGrown(TopicDescription topic) {
    int count = topic.partitions().size();
    int before = partitionCounts.getOrDefault(topic.name(), count);
    // The larger, because a broker that lags may still give the old count.
    partitionCounts.put(topic.name(), Math.max(before, count));
    if (count > before) {
      log.warn(
          "Topic {} has {} partitions, where group {} knew of {}. Keys may have moved to another"
              + " partition, and order is not kept between a key's messages from before and after"
              + " the move. Before you redrive an older dead letter, check whether its key has newer"
              + " messages: its verdict may be safe even so.",
          topic.name(),
          count,
          group,
          before);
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
