package dev.backstop.benchmarks.bench.contender;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Backstop with healthy messages whose handler takes two minutes, in a JVM that may be killed. */
public final class SuspectLedger {
  /** The topic of the slow events, whose numbers are negative. */
  public static final String SLOW_TOPIC = "slow-events";

  /** How many handlers run at once in a JVM that is to be killed. */
  public static final int CONCURRENCY = 64;

  private SuspectLedger() {}

  static AutoCloseable start(RunSpec spec) {
    PostgresStore store = PostgresStore.open(spec.jdbcUrl());
    String feed = spec.source().name();
    List<BackstopConsumer> consumers =
        switch (spec.contender()) {
          case BACKSTOP_VICTIM -> List.of(consumer(spec, store, RunSpec.CONSUMER, SLOW_TOPIC));
          case BACKSTOP_OTHER_KEYS ->
              List.of(consumer(spec, store, RunSpec.CONSUMER, SLOW_TOPIC, feed));
          default ->
              List.of(
                  consumer(spec, store, RunSpec.CONSUMER, SLOW_TOPIC),
                  consumer(spec, store, "neighbour", feed));
        };
    return () -> {
      try (store) {
        consumers.forEach(BackstopConsumer::close);
      }
    };
  }

  private static BackstopConsumer consumer(
      RunSpec spec, PostgresStore store, String name, String... topics) {
    boolean victim = spec.contender() == Contender.BACKSTOP_VICTIM;
    boolean readsFeed = List.of(topics).contains(spec.source().name());
    return BackstopConsumer.builder(name, Decoder.json(LedgerEvent.class))
        .store(store)
        .source(
            KafkaSource.builder()
                .bootstrapServers(spec.source().broker())
                .topics(topics)
                .groupId(spec.source().group() + (readsFeed ? "" : "-slow"))
                .properties(Map.of("session.timeout.ms", 6_000))
                .build())
        .idempotencyKey(message -> message.payload().id())
        .meterRegistry(new SimpleMeterRegistry())
        .concurrency(victim ? CONCURRENCY : RunSpec.SLOW_CONCURRENCY)
        .handlerTimeout(Duration.ofMinutes(5))
        .drainTimeout(Duration.ofMillis(200))
        .handler(
            (message, ctx) -> {
              LedgerEvent event = message.payload();
              if (event.number() < 0) {
                if (victim) {
                  noteStart(spec, event);
                }
                TimeUnit.MINUTES.sleep(2);
              }
              ctx.writeOnCommit(Chore.LEDGER, event.number(), event.account(), event.cents());
            })
        .build()
        .start();
  }

  /** Outside the message's transaction, so that the benchmark knows when to kill. */
  private static synchronized void noteStart(RunSpec spec, LedgerEvent event) throws SQLException {
    try (Connection connection = DriverManager.getConnection(spec.jdbcUrl());
        PreparedStatement insert = connection.prepareStatement(Chore.RECEIPT)) {
      insert.setLong(1, event.number());
      insert.setString(2, event.currency());
      insert.executeUpdate();
    }
  }
}
