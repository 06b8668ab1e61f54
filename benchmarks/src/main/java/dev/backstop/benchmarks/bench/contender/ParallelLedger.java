package dev.backstop.benchmarks.bench.contender;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Parallel Consumer in key order. It holds a connection only while it writes. */
final class ParallelLedger {
  private ParallelLedger() {}

  static AutoCloseable start(RunSpec spec) {
    JdbcLedger ledger = new JdbcLedger(spec);
    KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(
            spec.kafkaSettings(), new StringDeserializer(), new ByteArrayDeserializer());
    ParallelStreamProcessor<String, byte[]> processor =
        ParallelStreamProcessor.createEosStreamProcessor(
            ParallelConsumerOptions.<String, byte[]>builder()
                .consumer(consumer)
                .ordering(ParallelConsumerOptions.ProcessingOrder.KEY)
                .maxConcurrency(RunSpec.SLOW_CONCURRENCY)
                .build());
    processor.subscribe(List.of(spec.source().name()));
    processor.poll(context -> ledger.apply(context.value()));
    return () -> {
      processor.closeDontDrainFirst();
      ledger.close();
    };
  }
}
