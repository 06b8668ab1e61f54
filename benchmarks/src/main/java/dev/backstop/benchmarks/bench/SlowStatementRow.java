package dev.backstop.benchmarks.bench;

import dev.backstop.BackstopConsumer;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import dev.backstop.postgres.PostgresStore;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import org.apache.kafka.clients.producer.Producer;

/** What slow queued writes cost the other keys of a steady load. */
final class SlowStatementRow {
  private static final int PER_SECOND = 500;
  // The events before it warm up, and are not measured.
  private static final int FIRST_SLOW = 3 * PER_SECOND;
  private static final int BEHIND_TRIGGER = 600;
  private static final String TABLES =
      """
      create table timed (number bigint, account int, sent_at timestamptz, slow boolean);
      create table audited (number bigint);
      create sequence audits;
      create function audit() returns trigger language plpgsql as
        $$ begin perform nextval('audits'), pg_sleep(0.02); return new; end $$;
      create trigger audit before insert on audited for each row execute function audit()""";

  private SlowStatementRow() {}

  static void measure(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Slow writes among %d messages a second".formatted(PER_SECOND));
    int seconds = lab.quick() ? 2 : 12;
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres())) {
      String label = "One statement of %d s".formatted(seconds);
      String sleep = "select pg_sleep(%d), ?".formatted(seconds);
      double delay = longestDelay(lab, database, seconds, number -> number == FIRST_SLOW, sleep);
      row.figure(label + ", longest delay of another key", " ms", delay);
      row.figure(
          label + ", rows written for each that commits",
          "",
          database.number("select max(place) / cast(count(*) as float) from ledger"));
    }
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres())) {
      int burst = lab.quick() ? BEHIND_TRIGGER / 6 : BEHIND_TRIGGER;
      String label = "%d messages behind a trigger of 20 ms".formatted(burst);
      LongPredicate slow = number -> number >= FIRST_SLOW && number < FIRST_SLOW + burst;
      double delay = longestDelay(lab, database, seconds, slow, "insert into audited values (?)");
      row.figure(label + ", longest delay of another key", " ms", delay);
      row.figure(
          label + ", its runs for each row that commits",
          "",
          database.number("select last_value from audits") / burst);
    }
  }

  /** In milliseconds from sending to committing, over the keys that have no slow message. */
  private static double longestDelay(
      Lab lab, LedgerDatabase database, int seconds, LongPredicate slow, String slowSql)
      throws Exception {
    database.execute(TABLES);
    Topic topic = new Topic(lab.kafka(), Lab.KEYS);
    Feed feed = new Feed(topic.tail(0).source(), 0, FIRST_SLOW + (seconds + 1) * PER_SECOND);
    try (PostgresStore store = PostgresStore.open(database.url());
        Producer<byte[], byte[]> producer = topic.producer(0);
        BackstopConsumer consumer =
            InProcessLedger.consumer(
                    RunSpec.CONSUMER, feed.source(), store, new SimpleMeterRegistry())
                .handler(
                    (message, ctx) -> {
                      LedgerEvent event = message.payload();
                      boolean isSlow = slow.test(event.number());
                      InProcessLedger.book(event, ctx);
                      ctx.writeOnCommit(
                          "insert into timed values (?, ?, ?, ?)",
                          event.number(),
                          event.account(),
                          message.timestamp(),
                          isSlow);
                      if (isSlow) {
                        ctx.writeOnCommit(slowSql, event.number());
                      }
                    })
                .build()) {
      consumer.start();
      long began = System.nanoTime();
      for (int sent = 0; sent < feed.count(); sent++) {
        TimeUnit.NANOSECONDS.sleep(began + sent * 1_000_000_000L / PER_SECOND - System.nanoTime());
        topic.sendNext(producer);
      }
      database.awaitLedger(feed.count());
    }
    if (database.check(RunSpec.of(Contender.BACKSTOP_WRITE, Work.PLAIN, feed.source(), ""), feed)
        > 0) {
      throw new IllegalStateException("events were applied out of order");
    }
    return database.number(
        """
        select 1000 * extract(epoch from max(pg_xact_commit_timestamp(xmin) - sent_at)) from timed
        where number >= %d and account not in (select account from timed where slow)"""
            .formatted(FIRST_SLOW - PER_SECOND / 10));
  }
}
