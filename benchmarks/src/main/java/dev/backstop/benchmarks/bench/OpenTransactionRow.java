package dev.backstop.benchmarks.bench;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.postgres.PostgresStore;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;

/** Half the messages fail once, while someone's open transaction keeps vacuum from cleaning up. */
final class OpenTransactionRow {
  private static final int WINDOWS = 10;
  private static final int UNFINISHED = 5_000;
  private static final Duration RETRY_AFTER = Duration.ofMillis(50);

  private final Topic topic;
  private final Producer<byte[], byte[]> producer;
  private final Counter done;
  private int sent;

  private OpenTransactionRow(Topic topic, Producer<byte[], byte[]> producer, Counter done) {
    this.topic = topic;
    this.producer = producer;
    this.done = done;
  }

  static void measure(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Half fail once, beside a transaction that is open for 5 minutes");
    Duration window = Duration.ofSeconds(lab.quick() ? 1 : 30);
    Topic topic = new Topic(lab.kafka(), Lab.KEYS);
    Feed feed = topic.tail(0);
    MeterRegistry meters = new SimpleMeterRegistry();
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        PostgresStore store = PostgresStore.open(database.url());
        Producer<byte[], byte[]> producer = topic.producer(5);
        var unused =
            InProcessLedger.consumer("ledger", feed.source(), store, meters)
                .retry(RetryPolicy.exponential(RETRY_AFTER, RETRY_AFTER))
                .breakerWindow(0)
                .handler(OpenTransactionRow::failHalfOnce)
                .build()
                .start()) {
      OpenTransactionRow load =
          new OpenTransactionRow(
              topic, producer, meters.get("backstop.messages").tag("outcome", "done").counter());
      load.rateOver(window); // Warms up.
      double before = load.rateOver(window);
      double[] rates = load.ratesBesideOpenTransaction(database, window);
      database.awaitLedger(load.sent);
      if (database.checkOrder(new Feed(feed.source(), 0, load.sent)) > 0) {
        throw new IllegalStateException("messages were applied out of order");
      }
      row.figure("Rate before it", " msg/s", before);
      row.figure("Its second half minute to before", "x", rates[1] / before);
      row.figure("Its last half minute to before", "x", rates[WINDOWS - 1] / before);
    }
  }

  private static void failHalfOnce(Message<LedgerEvent> message, HandlerContext ctx) {
    if (message.payload().number() % 2 == 0 && ctx.attempt() == 1) {
      throw new TransientException("try again");
    }
    InProcessLedger.book(message.payload(), ctx);
  }

  private double[] ratesBesideOpenTransaction(LedgerDatabase database, Duration window)
      throws Exception {
    try (Connection open = DriverManager.getConnection(database.url());
        Statement statement = open.createStatement()) {
      statement.execute("begin isolation level repeatable read; select 1");
      double[] rates = new double[WINDOWS];
      for (int i = 0; i < WINDOWS; i++) {
        rates[i] = rateOver(window);
      }
      return rates;
    }
  }

  /** Sends as fast as messages finish, so that what is parked stays the same. */
  private double rateOver(Duration window) throws InterruptedException {
    long began = System.nanoTime();
    double doneBefore = done.count();
    while (System.nanoTime() - began < window.toNanos()) {
      for (; sent < done.count() + UNFINISHED; sent++) {
        topic.sendNext(producer);
      }
      Thread.sleep(10);
    }
    double rate = (done.count() - doneBefore) * 1e9 / (System.nanoTime() - began);
    System.err.println("  " + ResultText.number(rate) + " msg/s");
    return rate;
  }
}
