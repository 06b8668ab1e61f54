package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.Medians.median;
import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_WRITE;
import static java.util.Objects.requireNonNull;

import dev.backstop.ConsumerBuilder;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Standing;
import dev.backstop.triage.Triage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** What rehearsing, reconciling and reprocessing cost. */
final class ReplayRows {
  private static final int SAMPLES = 10;
  private static final long POLL_MILLIS = 250;

  private ReplayRows() {}

  /** Beside a backlog that keeps the consumer as busy as it can be. */
  static void rehearsal(Lab lab, RowResult.Builder row) throws Exception {
    Topic failed = new Topic(lab.kafka(), Lab.KEYS);
    int count = lab.scaled(10_000);
    row.title("Rehearsal of %,d".formatted(count));
    List<Rehearsed> runs = new ArrayList<>();
    for (int round = 0; round < (lab.quick() ? 1 : 3); round++) {
      runs.add(rehearse(lab, failed.tail(count)));
      System.err.println("  " + runs.get(round));
    }
    row.figure("Rehearsed with no live traffic", " msg/s", median(runs, Rehearsed::alone));
    row.figure("Rehearsed beside a backlog", " msg/s", median(runs, Rehearsed::beside));
    row.figure("Live rate meanwhile, to before and after", "x", median(runs, Rehearsed::liveRatio));
  }

  static void reconciliation(Lab lab, RowResult.Builder row) throws Exception {
    Instant since = Instant.now();
    Feed feed = new Topic(lab.kafka(), Lab.KEYS).tail(lab.scaled(1_000_000));
    row.title("Reconciliation of %,d in a 256 MB heap".formatted(feed.count()));
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        ContenderProcess process = lab.launch("backstop-reconcile", "256m");
        PostgresStore store = PostgresStore.open(database.url())) {
      RunSpec spec = RunSpec.of(BACKSTOP_WRITE, Work.PLAIN, feed.source(), database.url());
      double live = new TimedRun(process, database, spec).finish(feed).value();
      process.start(spec);
      Triage triage = store.triage();
      long id =
          triage
              .as("bench")
              .reconcile(ReconcileRequest.of(RunSpec.CONSUMER, since), "measuring")
              .progress()
              .id();
      double[] peakOfHalf = new double[2];
      for (int sample = 0; sample < SAMPLES; sample++) {
        long goal = (long) feed.count() / (SAMPLES + 1) * (sample + 1);
        await(triage, id, replay -> replay.processed() >= goal);
        int half = 2 * sample / SAMPLES;
        peakOfHalf[half] = Math.max(peakOfHalf[half], process.liveHeapBytes() / 1048576.0);
      }
      double rate = rateOf(awaitEnd(triage, id), feed.count());
      process.stop();
      if (triage.reconciliation(id).count(Standing.DONE) != feed.count()) {
        throw new IllegalStateException("it counted " + triage.reconciliation(id).counts());
      }
      row.figure("Reconciled", " msg/s", rate);
      row.figure("Reconciled to Live", "x", rate / live);
      row.figure("Peak live heap", " MB", Math.max(peakOfHalf[0], peakOfHalf[1]));
      row.figure("Growth from first half to second", " MB", peakOfHalf[1] - peakOfHalf[0]);
    }
  }

  static void reprocess(Lab lab, RowResult.Builder row) throws Exception {
    Instant since = Instant.now();
    Feed feed = new Topic(lab.kafka(), Lab.KEYS).tail(lab.scaled(200_000));
    row.title("Reprocess of %,d over 10,000 keys".formatted(feed.count()));
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        PostgresStore store = PostgresStore.open(database.url());
        var unused =
            InProcessLedger.consumer("ledger", feed.source(), store, new SimpleMeterRegistry())
                .reprocessable()
                .handler((message, ctx) -> InProcessLedger.book(message.payload(), ctx))
                .build()
                .start()) {
      database.awaitLedger(feed.count());
      database.execute("truncate ledger");
      Operator operator = store.triage().as("bench");
      long id =
          operator
              .planReprocess(ReprocessRequest.of("ledger", since), RedriveOptions.defaults())
              .id();
      operator.confirm(id, "measuring");
      row.figure("Reprocessed", " msg/s", rateOf(awaitEnd(store.triage(), id), feed.count()));
      if (database.checkOrder(feed) > 0) {
        throw new IllegalStateException("messages were reprocessed out of order");
      }
    }
  }

  private record Rehearsed(double alone, double beside, double liveRatio) {}

  private static Rehearsed rehearse(Lab lab, Feed dead) throws Exception {
    Feed backlog = lab.backlog().tail(lab.scaled(5_000_000));
    Duration window = Duration.ofMillis(lab.quick() ? 100 : 8_000);
    MeterRegistry meters = new SimpleMeterRegistry();
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        PostgresStore store = PostgresStore.open(database.url())) {
      try (var unused =
          consumer(store, new SimpleMeterRegistry(), dead)
              .handler(
                  (message, ctx) -> {
                    throw new PermanentException("the bug");
                  })
              .build()
              .start()) {
        database.awaitStored("dead", dead.count());
      }
      Triage triage = store.triage();
      MessageHandler<LedgerEvent> booking =
          (message, ctx) -> InProcessLedger.book(message.payload(), ctx);
      double alone;
      try (var unused =
          consumer(store, new SimpleMeterRegistry(), dead).handler(booking).build().start()) {
        alone = rehearseAll(triage, dead.count());
      }
      KafkaSource both =
          KafkaSource.builder()
              .bootstrapServers(backlog.source().broker())
              .groupId(backlog.source().group())
              .topics(backlog.source().name(), dead.source().name())
              .startFrom(KafkaSource.StartFrom.LATEST)
              .build();
      try (var unused =
          consumer(store, meters, backlog).source(both).handler(booking).build().start()) {
        Counter done = meters.get("backstop.messages").tag("outcome", "done").counter();
        Callable<Double> waiting =
            () -> {
              Thread.sleep(window.toMillis());
              return 0.0;
            };
        rateDuring(done, waiting); // Warms up.
        double before = rateDuring(done, waiting);
        double[] beside = new double[1];
        double during = rateDuring(done, () -> beside[0] = rehearseAll(triage, dead.count()));
        double after = rateDuring(done, waiting);
        if (!lab.quick() && done.count() >= backlog.count()) {
          throw new IllegalStateException("the backlog ran out");
        }
        return new Rehearsed(alone, beside[0], 2 * during / (before + after));
      }
    }
  }

  /** The two topics number their events alike, so the topic is part of the idempotency key. */
  private static ConsumerBuilder<LedgerEvent> consumer(
      PostgresStore store, MeterRegistry meters, Feed feed) {
    return InProcessLedger.consumer("ledger", feed.source(), store, meters)
        .rehearsable()
        .idempotencyKey(message -> message.origin().source().concat(message.payload().id()));
  }

  private static double rehearseAll(Triage triage, int count) throws InterruptedException {
    return rateOf(
        awaitEnd(
            triage,
            triage
                .as("bench")
                .rehearse(Filter.all(), count, "measuring")
                .orElseThrow()
                .progress()
                .id()),
        count);
  }

  private static double rateDuring(Counter done, Callable<Double> work) throws Exception {
    long began = System.nanoTime();
    double before = done.count();
    work.call();
    return (done.count() - before) * 1e9 / (System.nanoTime() - began);
  }

  /** From its order to its end. */
  private static double rateOf(Redrive ended, int count) {
    if (ended.state() != Redrive.State.FINISHED || ended.processed() != count) {
      throw new IllegalStateException("it ended as " + ended);
    }
    return count
        * 1e3
        / Duration.between(ended.startedAt(), requireNonNull(ended.endedAt())).toMillis();
  }

  private static Redrive awaitEnd(Triage triage, long id) throws InterruptedException {
    await(triage, id, replay -> false);
    return triage.redrive(id);
  }

  private static void await(Triage triage, long id, Predicate<Redrive> reached)
      throws InterruptedException {
    while (!reached.or(replay -> replay.state().ended()).test(triage.redrive(id))) {
      Thread.sleep(POLL_MILLIS);
    }
  }
}
