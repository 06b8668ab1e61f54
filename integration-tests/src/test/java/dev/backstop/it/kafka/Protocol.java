package dev.backstop.it.kafka;

import dev.backstop.kafka.KafkaSource;
import java.util.Map;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;

/** The ways in which a consumer group rebalances. */
enum Protocol {
  EAGER,
  COOPERATIVE,
  KIP_848;

  KafkaSource.Builder source(TestTopic topic) {
    return switch (this) {
      case EAGER -> topic.source();
      case COOPERATIVE ->
          topic
              .source()
              .properties(
                  Map.of(
                      "partition.assignment.strategy", CooperativeStickyAssignor.class.getName()));
      case KIP_848 ->
          KafkaSource.builder()
              .bootstrapServers(topic.bootstrapServers)
              .topics(topic.name)
              .groupId(topic.group)
              .properties(Map.of("group.protocol", "consumer", "fetch.max.wait.ms", 50));
    };
  }
}
