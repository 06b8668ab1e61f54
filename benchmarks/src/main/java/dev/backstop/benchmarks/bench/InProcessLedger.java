package dev.backstop.benchmarks.bench;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.HandlerContext;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import io.micrometer.core.instrument.MeterRegistry;

/** Consumers in the benchmark's own JVM, for the rows that watch their meters and threads. */
final class InProcessLedger {
  private InProcessLedger() {}

  /** A consumer with default settings and no handler yet. */
  static ConsumerBuilder<LedgerEvent> consumer(
      String name, RunSpec.Source source, PostgresStore store, MeterRegistry meters) {
    return BackstopConsumer.builder(name, Decoder.json(LedgerEvent.class))
        .store(store)
        .meterRegistry(meters)
        .idempotencyKey(message -> message.payload().id())
        .source(
            KafkaSource.builder()
                .bootstrapServers(source.broker())
                .topics(source.name())
                .groupId(source.group())
                .build());
  }

  static void book(LedgerEvent event, HandlerContext ctx) {
    ctx.writeOnCommit(
        "insert into ledger (number, account, cents) values (?, ?, ?)",
        event.number(),
        event.account(),
        event.cents());
  }
}
