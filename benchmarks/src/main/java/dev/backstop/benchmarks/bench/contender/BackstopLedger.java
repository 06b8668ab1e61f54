package dev.backstop.benchmarks.bench.contender;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.sqs.SqsSource;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Backstop through its public API, with metrics on and default settings. */
final class BackstopLedger {
  /** What a Kafka client's poll gives the peer at most. */
  private static final int BATCH_SIZE = 500;

  private static final Duration BATCH_WAIT = Duration.ofMillis(100);

  private BackstopLedger() {}

  static AutoCloseable start(RunSpec spec) {
    PostgresStore store =
        spec.contender() == Contender.BACKSTOP_CIPHER
            ? PostgresStore.builder().url(spec.jdbcUrl()).cipher(Keysets.cipher()).build()
            : PostgresStore.open(spec.jdbcUrl());
    ConsumerBuilder<LedgerEvent> builder =
        BackstopConsumer.builder(RunSpec.CONSUMER, Decoder.json(LedgerEvent.class))
            .store(store)
            .idempotencyKey(message -> spec.idPrefix().concat(message.payload().id()))
            .meterRegistry(new SimpleMeterRegistry());
    if (spec.contender() == Contender.BACKSTOP_BATCH) {
      builder.batchHandler(
          BATCH_SIZE,
          BATCH_WAIT,
          (messages, ctx) ->
              JdbcLedger.writeAll(
                  ctx.connection(), messages.stream().map(Message::payload).toList(), spec.work()));
    } else {
      builder.handler(handler(spec));
    }
    if (spec.contender() == Contender.BACKSTOP_SHARED) {
      builder.messagesPerTransaction(RunSpec.MESSAGES_PER_TRANSACTION);
    }
    if (spec.work() == Work.SLOW) {
      builder.concurrency(RunSpec.SLOW_CONCURRENCY);
    }
    if (spec.work() == Work.HOLD) {
      builder.retry(RetryPolicy.exponential(Duration.ofHours(4), Duration.ofHours(4)));
    }
    if (spec.retentionMillis() > 0) {
      builder.retention(Duration.ofMillis(spec.retentionMillis()));
    }

    RunSpec.Source source = spec.source();
    SqsClient sqs = source.onSqs() ? SqsClients.build(SqsClient.builder(), source) : null;
    builder.source(
        sqs != null
            ? SqsSource.builder().client(sqs).queueUrl(source.name()).build()
            : KafkaSource.builder()
                .bootstrapServers(source.broker())
                .topics(source.name())
                .groupId(source.group())
                .build());
    BackstopConsumer consumer = builder.build().start();
    return () -> {
      try (store;
          sqs) {
        consumer.close();
      }
    };
  }

  private static MessageHandler<LedgerEvent> handler(RunSpec spec) {
    Chore chore = new Chore(spec.work());
    if (spec.contender() == Contender.BACKSTOP_CONNECTION) {
      return (message, ctx) -> {
        chore.perform(message.payload());
        JdbcLedger.write(ctx.connection(), message.payload(), spec.work());
      };
    }
    if (spec.contender() == Contender.BACKSTOP_SHARED) {
      return (message, ctx) -> {
        JdbcLedger.write(ctx.connection(), message.payload(), spec.work());
        chore.perform(message.payload()); // Last, so that a failure has something to roll back.
      };
    }
    return (message, ctx) -> {
      LedgerEvent event = message.payload();
      chore.perform(event);
      ctx.writeOnCommit(Chore.LEDGER, event.number(), event.account(), event.cents());
      if (spec.work() == Work.TWO_STATEMENTS) {
        ctx.writeOnCommit(Chore.RECEIPT, event.number(), event.currency());
      }
    };
  }
}
