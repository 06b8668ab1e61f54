package dev.backstop.benchmarks.bench.contender;

import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListener;

/** Spring Kafka with a consumer for each partition, committing offsets after each poll. */
final class SpringListeners {
  private SpringListeners() {}

  static AutoCloseable start(RunSpec spec) {
    JdbcLedger ledger = new JdbcLedger(spec);
    ContainerProperties properties = new ContainerProperties(spec.source().name());
    properties.setMessageListener(
        switch (spec.contender()) {
          case BATCH_LISTENER -> batches(ledger::applyAsBatch);
          case ARRAY_INSERT -> batches(ledger::applyAsArrays);
          default -> (MessageListener<byte[], byte[]>) record -> ledger.apply(record.value());
        });
    ConcurrentMessageListenerContainer<byte[], byte[]> container =
        new ConcurrentMessageListenerContainer<>(
            new DefaultKafkaConsumerFactory<byte[], byte[]>(spec.kafkaSettings()), properties);
    container.setConcurrency(RunSpec.Source.PARTITIONS);
    container.start();
    return () -> {
      container.stop();
      ledger.close();
    };
  }

  private static BatchMessageListener<byte[], byte[]> batches(Consumer<List<LedgerEvent>> apply) {
    return records ->
        apply.accept(records.stream().map(ConsumerRecord::value).map(LedgerEvent::parse).toList());
  }
}
