package dev.backstop.benchmarks.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.SuspectLedger;
import dev.backstop.benchmarks.bench.contender.Work;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What two kills among slow, healthy messages cost the traffic around them afterwards. */
final class SuspectRow {
  private static final int SLOW_EVENTS = 200;

  private SuspectRow() {}

  static void measure(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Two kills among 200 messages that take 2 minutes");
    sendSlowEvents(lab);
    try (LedgerDatabase killed = LedgerDatabase.create(lab.postgres())) {
      killTwice(lab, killed);
      Race race = new Race(lab).threeRuns();
      AtomicLong suspects = new AtomicLong();
      for (Contender contender :
          List.of(Contender.BACKSTOP_OTHER_KEYS, Contender.BACKSTOP_NEIGHBOUR)) {
        race.enter(
                contender.label() + ", after the kills",
                contender,
                messages -> afterKills(lab, killed, contender, messages, suspects))
            .enter(
                contender.label() + ", with no kill",
                contender,
                race.backlog(contender, Work.PLAIN));
      }
      List<Series> all = race.run(row);
      row.ratio(all.get(0), all.get(1));
      row.ratio(all.get(2), all.get(3));
      row.figure("Messages that had started", "", SuspectLedger.CONCURRENCY);
      row.figure("Suspects", "", (double) suspects.get());
    }
  }

  private static void sendSlowEvents(Lab lab) {
    lab.kafka().createTopic(SuspectLedger.SLOW_TOPIC, RunSpec.Source.PARTITIONS);
    try (Producer<byte[], byte[]> producer = lab.backlog().producer(20)) {
      for (int i = 1; i <= SLOW_EVENTS; i++) {
        producer.send(
            new ProducerRecord<>(
                SuspectLedger.SLOW_TOPIC, ("slow-" + i).getBytes(UTF_8), LedgerEvent.json(-i, 1)));
      }
    }
  }

  /** Leaves the database as it is once the second victim's leases have expired. */
  private static void killTwice(Lab lab, LedgerDatabase database) throws Exception {
    RunSpec.Source source = lab.backlog().tail(0).source();
    for (int kills = 1; kills <= 2; kills++) {
      try (ContenderProcess victim = lab.launch("backstop", "256m")) {
        victim.start(RunSpec.of(Contender.BACKSTOP_VICTIM, Work.PLAIN, source, database.url()));
        database.await("select count(*) from receipt", kills * SuspectLedger.CONCURRENCY);
        if (kills == 2) {
          database.awaitStored("parked", SLOW_EVENTS);
        }
        victim.kill();
      }
    }
    StoreRows.makeDue(database);
  }

  private static Run afterKills(
      Lab lab, LedgerDatabase killed, Contender contender, int messages, AtomicLong suspects)
      throws Exception {
    Feed feed = lab.backlog().tail(messages);
    try (LedgerDatabase database = killed.copy()) {
      RunSpec spec = RunSpec.of(contender, Work.PLAIN, feed.source(), database.url());
      Run run = new TimedRun(lab.process(contender), database, spec).finish(feed);
      suspects.accumulateAndGet(
          (long) database.number("select count(*) from backstop.message where strikes > 0"),
          Math::max);
      return run;
    }
  }
}
