package dev.backstop.benchmarks.bench.contender;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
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
  private BackstopLedger() {}

  static AutoCloseable start(Job job) {
    PostgresStore store = PostgresStore.open(job.jdbcUrl());
    ConsumerBuilder<Event> builder =
        BackstopConsumer.builder(Job.CONSUMER, Decoder.json(Event.class))
            .store(store)
            .idempotencyKey(message -> job.idPrefix().concat(message.payload().id()))
            .meterRegistry(new SimpleMeterRegistry())
            .handler(handler(job));
    if (job.work() == Work.SLOW) {
      builder.concurrency(Job.SLOW_CONCURRENCY);
    }
    if (job.work() == Work.HOLD) {
      builder.retry(RetryPolicy.exponential(Duration.ofHours(4), Duration.ofHours(4)));
    }
    if (job.retentionMillis() > 0) {
      builder.retention(Duration.ofMillis(job.retentionMillis()));
    }

    Job.Source source = job.source();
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

  private static MessageHandler<Event> handler(Job job) {
    Chore chore = new Chore(job.work());
    if (job.contender() == Contender.BACKSTOP_CONNECTION) {
      return (message, ctx) -> {
        chore.perform(message.payload());
        JdbcLedger.insert(ctx.connection(), message.payload(), job.work());
      };
    }
    return (message, ctx) -> {
      Event event = message.payload();
      chore.perform(event);
      ctx.writeOnCommit(Chore.LEDGER, event.number(), event.account(), event.cents());
      if (job.work() == Work.TWO_STATEMENTS) {
        ctx.writeOnCommit(Chore.RECEIPT, event.number(), event.currency());
      }
    };
  }
}
