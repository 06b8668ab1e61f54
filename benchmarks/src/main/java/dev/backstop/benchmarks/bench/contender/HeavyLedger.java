package dev.backstop.benchmarks.bench.contender;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;

/**
 * Backstop with default settings, writing each payload whole: once, or very often if it is tiny.
 */
public final class HeavyLedger {
  /** How many writes a tiny payload queues. */
  public static final int WRITES = 2_000;

  private static final int TINY = 100;

  private HeavyLedger() {}

  static AutoCloseable start(RunSpec spec) {
    PostgresStore store = PostgresStore.open(spec.jdbcUrl());
    BackstopConsumer consumer =
        BackstopConsumer.builder(RunSpec.CONSUMER, (Decoder<byte[]>) bytes -> bytes)
            .store(store)
            .source(
                KafkaSource.builder()
                    .bootstrapServers(spec.source().broker())
                    .topics(spec.source().name())
                    .groupId(spec.source().group())
                    .build())
            .handler(HeavyLedger::handle)
            .build()
            .start();
    return () -> {
      try (store) {
        consumer.close();
      }
    };
  }

  private static void handle(Message<byte[]> message, HandlerContext ctx) {
    int number = Integer.parseInt(message.key().orElseThrow());
    byte[] payload = message.payload();
    for (int left = payload.length < TINY ? WRITES : 1; left > 0; left--) {
      ctx.writeOnCommit("insert into line values (?, ?)", number, payload);
    }
    ctx.writeOnCommit(Chore.LEDGER, number, number, payload.length);
  }
}
