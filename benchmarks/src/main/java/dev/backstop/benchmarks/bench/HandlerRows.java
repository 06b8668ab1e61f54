package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_BATCH;
import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_JPA;
import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_SHARED;
import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_WRITE;
import static dev.backstop.benchmarks.bench.contender.Contender.BATCH_LISTENER;
import static dev.backstop.benchmarks.bench.contender.Contender.JPA_LISTENER;
import static dev.backstop.benchmarks.bench.contender.Contender.RECORD_LISTENER;

import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import java.util.List;

/** The rows of handlers whose messages share a transaction. */
final class HandlerRows {
  /** How long a measured run should take. */
  static final double SECONDS = 4;

  static final Duel INSERT =
      new Duel("One insert on the connection", Work.PLAIN, BACKSTOP_SHARED, RECORD_LISTENER);
  static final Duel BALANCE =
      new Duel("Read, update and insert", Work.BALANCE, BACKSTOP_SHARED, RECORD_LISTENER);
  static final Duel JPA =
      new Duel("Read, update and insert through JPA", Work.BALANCE, BACKSTOP_JPA, JPA_LISTENER);
  static final Duel BALANCE_BATCH =
      new Duel("Read, update and insert in batches", Work.BALANCE, BACKSTOP_BATCH, BATCH_LISTENER);
  static final Duel WRITE_BATCH =
      new Duel("One insert, queued or batched", Work.PLAIN, BACKSTOP_WRITE, BATCH_LISTENER);

  private HandlerRows() {}

  static void hotKey(Lab lab, RowResult.Builder row) throws Exception {
    // Two topics, or what is added for a live run would also reach the group that drains.
    Topic live = new Topic(lab.kafka(), 1);
    Feed parked = new Topic(lab.kafka(), 1).tail(lab.scaled(50_000));
    row.title("One hot key, live and with %,d parked".formatted(parked.count()));
    try (LedgerDatabase full = LedgerDatabase.create(lab.postgres())) {
      StoreRows.store(lab, BACKSTOP_WRITE, full, parked, Work.HOLD);
      StoreRows.makeDue(full);
      Race race = new Race(lab).seconds(SECONDS);
      List<Series> all =
          race.enter("Backstop, live", BACKSTOP_SHARED, tailOf(live, race, BACKSTOP_SHARED))
              .enter(
                  "Backstop, draining", BACKSTOP_SHARED, count -> drain(lab, full, parked, count))
              .enter(RECORD_LISTENER.label(), RECORD_LISTENER, tailOf(live, race, RECORD_LISTENER))
              .run(row);
      row.ratio(all.get(0), all.get(2));
      row.ratio(all.get(1), all.get(2));
      messagesPerCommit(row, all.get(0));
      messagesPerCommit(row, all.get(1));
    }
  }

  static void failures(Lab lab, RowResult.Builder row) throws Exception {
    row.title("1% fail once after their insert, 50 a transaction");
    // Longer, since a run with failures ends by waiting out its last backoff.
    Race race = new Race(lab).seconds(7).threeRuns();
    List<Series> all =
        race.enter("With failures", BACKSTOP_SHARED, race.backlog(BACKSTOP_SHARED, Work.FLAKY))
            .enter("Without", BACKSTOP_SHARED, race.backlog(BACKSTOP_SHARED, Work.PLAIN))
            .run(row);
    row.ratio(all.get(0), all.get(1));
    messagesPerCommit(row, all.get(0));
  }

  /** Shows how far transactions really were shared. */
  static void messagesPerCommit(RowResult.Builder row, Series series) {
    row.figure(
        series.label() + ", messages a commit",
        "",
        series.sum(Run::messages) / series.sum(Run::commits));
  }

  private static Race.Lap tailOf(Topic topic, Race race, Contender contender) {
    return messages -> race.lap(contender, Work.PLAIN, topic.tail(messages), url -> url);
  }

  private static Run drain(Lab lab, LedgerDatabase full, Feed parked, int messages)
      throws Exception {
    try (LedgerDatabase database = full.copy()) {
      RunSpec spec = RunSpec.of(BACKSTOP_SHARED, Work.PLAIN, parked.source(), database.url());
      return new TimedRun(lab.process(BACKSTOP_SHARED), database, spec)
          .finishAfter(Math.min(messages, parked.count()), parked);
    }
  }
}
