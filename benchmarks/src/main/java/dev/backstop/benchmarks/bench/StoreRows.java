package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_WRITE;

import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import java.sql.SQLException;
import java.util.List;

/** The rows that set Backstop with a full store against Backstop with an empty one. */
final class StoreRows {
  private static final Filter OURS = Filter.all().consumer(RunSpec.CONSUMER);

  private StoreRows() {}

  static void redrive(Lab lab, RowResult.Builder row) throws Exception {
    Feed dead = new Topic(lab.kafka(), Lab.KEYS).tail(lab.scaled(200_000));
    Feed few = new Topic(lab.kafka(), Lab.KEYS).tail(dead.count() / 10);
    row.title("Redrive of %,d over 10,000 keys".formatted(dead.count()));
    try (LedgerDatabase full = LedgerDatabase.create(lab.postgres());
        LedgerDatabase warmUp = LedgerDatabase.create(lab.postgres())) {
      storeSafeDeadLetters(lab, BACKSTOP_WRITE, warmUp, few);
      double bytes = storeSafeDeadLetters(lab, BACKSTOP_WRITE, full, dead);
      Race race = new Race(lab).threeRuns();
      List<Series> all =
          race.enter(
                  "Redriven",
                  BACKSTOP_WRITE,
                  ignored -> redrive(lab, BACKSTOP_WRITE, warmUp, few),
                  ignored -> redrive(lab, BACKSTOP_WRITE, full, dead))
              .enter("Live", BACKSTOP_WRITE, race.backlog(BACKSTOP_WRITE, Work.PLAIN))
              .run(row);
      row.ratio(all.get(0), all.get(1));
      row.figure("Bytes stored for a dead letter", "", bytes / dead.count());
    }
  }

  /** Gives the bytes that they took before they were marked as fixed. */
  static double storeSafeDeadLetters(
      Lab lab, Contender contender, LedgerDatabase database, Feed feed) throws Exception {
    store(lab, contender, database, feed, Work.REJECT);
    double bytes = storedBytes(database);
    try (PostgresStore store = PostgresStore.open(database.url())) {
      store.triage().as("bench").markFixed(OURS, "the handler accepts them now");
    }
    database.execute("vacuum analyze");
    return bytes;
  }

  static Run redrive(Lab lab, Contender contender, LedgerDatabase full, Feed dead)
      throws Exception {
    try (LedgerDatabase database = full.copy();
        PostgresStore store = PostgresStore.open(database.url())) {
      Operator operator = store.triage().as("bench");
      long plan = operator.plan(OURS, RedriveOptions.defaults()).id().orElseThrow();
      RunSpec spec = RunSpec.of(contender, Work.PLAIN, dead.source(), database.url());
      TimedRun timed = new TimedRun(lab.process(contender), database, spec);
      operator.confirm(plan, "measuring");
      return timed.finish(dead);
    }
  }

  static void hotKey(Lab lab, RowResult.Builder row) throws Exception {
    Topic topic = new Topic(lab.kafka(), 1);
    Feed parked = topic.tail(lab.scaled(50_000));
    row.title("One hot key with %,d parked".formatted(parked.count()));
    try (LedgerDatabase full = LedgerDatabase.create(lab.postgres())) {
      store(lab, BACKSTOP_WRITE, full, parked, Work.HOLD);
      makeDue(full);
      Race race = new Race(lab);
      Race.Lap drain =
          ignored -> {
            try (LedgerDatabase database = full.copy()) {
              RunSpec spec =
                  RunSpec.of(BACKSTOP_WRITE, Work.PLAIN, parked.source(), database.url());
              return new TimedRun(lab.process(BACKSTOP_WRITE), database, spec)
                  .finishAfter(parked.count() / 5, parked);
            }
          };
      Race.Lap live =
          messages -> {
            Feed feed = topic.tail(Math.min(messages, parked.count()));
            return race.lap(BACKSTOP_WRITE, Work.PLAIN, feed, url -> url);
          };
      List<Series> all =
          race.enter("Draining", BACKSTOP_WRITE, live, drain)
              .enter("Live", BACKSTOP_WRITE, live)
              .run(row);
      row.ratio(all.get(0), all.get(1));
    }
  }

  /** Has Backstop fail a feed's events, until all are parked or dead. */
  static void store(Lab lab, Contender contender, LedgerDatabase database, Feed feed, Work work)
      throws Exception {
    ContenderProcess process = lab.process(contender);
    process.start(RunSpec.of(contender, work, feed.source(), database.url()));
    database.awaitStored(work == Work.REJECT ? "dead" : "parked", feed.count());
    process.stop();
  }

  /** Skips the hours that held keys would wait. */
  static void makeDue(LedgerDatabase database) throws SQLException {
    database.execute("update backstop.message set due_at = now() where due_at > now()");
    database.execute("update backstop.key set due_at = now()");
    database.execute("analyze");
  }

  static double storedBytes(LedgerDatabase database) throws SQLException {
    return database.bytes("backstop.message")
        + database.bytes("backstop.key")
        + database.bytes("backstop.inbox");
  }

  static void largeInbox(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Large inbox, pruning on");
    try (LedgerDatabase large = LedgerDatabase.create(lab.postgres());
        LedgerDatabase small = LedgerDatabase.create(lab.postgres())) {
      Race race = new Race(lab);
      enterWithInbox(lab, race, large, lab.scaled(10_000_000));
      enterWithInbox(lab, race, small, lab.scaled(1_000_000));
      large.execute("checkpoint");
      List<Series> all = race.run(row);
      row.ratio(all.get(0), all.get(1));
    }
  }

  private static void enterWithInbox(Lab lab, Race race, LedgerDatabase database, int rows)
      throws Exception {
    store(lab, BACKSTOP_WRITE, database, lab.backlog().tail(0), Work.PLAIN); // Creates the schema.
    // Indexes are built afterwards for speed, as full as random inserts would have left them.
    database.execute(
        """
        alter table backstop.inbox drop constraint inbox_pkey;
        drop index backstop.inbox_by_age;
        insert into backstop.inbox (hash, digest, retained_from, consumer_id, outcome)
        select md5(n::text)::uuid, n, now() - n * interval '100 ms', (select id from backstop.consumer), 'done'
        from (select generate_series(%d, 1, -1) as n) numbers;
        alter table backstop.inbox add primary key (hash) with (fillfactor = 70);
        alter index backstop.inbox_pkey reset (fillfactor);
        create index inbox_by_age on backstop.inbox (consumer_id, retained_from)"""
            .formatted(rows));
    database.execute("vacuum analyze backstop.inbox");
    race.enter(
        "%,d rows".formatted(rows),
        BACKSTOP_WRITE,
        messages -> whilePruning(lab, database, lab.backlog().tail(Math.min(messages, rows / 5))));
  }

  /** Sets the retention so that as many rows have expired as the run will add. */
  private static Run whilePruning(Lab lab, LedgerDatabase database, Feed feed) throws Exception {
    database.execute("truncate ledger restart identity");
    double retentionMillis =
        database.number(
            """
            select 1000 * extract(epoch from now() - retained_from) from backstop.inbox
            order by consumer_id, retained_from offset %d limit 1"""
                .formatted(feed.count()));
    RunSpec spec =
        new RunSpec(
            BACKSTOP_WRITE,
            Work.PLAIN,
            feed.source(),
            database.url(),
            feed.source().group(),
            (long) retentionMillis);
    return new TimedRun(lab.process(BACKSTOP_WRITE), database, spec).finish(feed);
  }
}
