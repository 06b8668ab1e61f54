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

  static AutoCloseable start(Job job) {
    JdbcLedger ledger = new JdbcLedger(job);
    KafkaConsumer<String, byte[]> consumer =
        new KafkaConsumer<>(
            job.kafkaSettings(), new StringDeserializer(), new ByteArrayDeserializer());
    ParallelStreamProcessor<String, byte[]> processor =
        ParallelStreamProcessor.createEosStreamProcessor(
            ParallelConsumerOptions.<String, byte[]>builder()
                .consumer(consumer)
                .ordering(ParallelConsumerOptions.ProcessingOrder.KEY)
                .maxConcurrency(Job.SLOW_CONCURRENCY)
                .build());
    processor.subscribe(List.of(job.source().name()));
    processor.poll(context -> ledger.apply(context.value()));
    return () -> {
      processor.closeDontDrainFirst();
      ledger.close();
    };
  }
}
