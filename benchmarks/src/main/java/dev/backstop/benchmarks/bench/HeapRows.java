package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_WRITE;

import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import dev.backstop.benchmarks.bench.contender.Work;
import java.sql.SQLException;
import java.util.List;

/** The rows that watch the heap of a cold JVM, through one long run each. */
final class HeapRows {
  private static final String HEAP = "256m";
  private static final int SAMPLES = 10;

  private HeapRows() {}

  static void backlog(Lab lab, RowResult.Builder row) throws Exception {
    Feed feed = lab.backlog().tail(lab.scaled(3_000_000));
    row.title("Backlog of %,d in a 256 MB heap".formatted(feed.count()));
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        ContenderProcess process = lab.launch("backstop-backlog", HEAP)) {
      apply("Live", process, database, feed, row);
      double bytes = StoreRows.storedBytes(database) / feed.count();
      row.figure("Bytes stored for a processed message", "", bytes);
    }
  }

  static void parked(Lab lab, RowResult.Builder row) throws Exception {
    Feed feed = lab.backlog().tail(lab.scaled(1_000_000));
    row.title("%,d parked, then drained, in a 256 MB heap".formatted(feed.count()));
    try (LedgerDatabase database = LedgerDatabase.create(lab.postgres());
        ContenderProcess process = lab.launch("backstop-parked", HEAP)) {
      process.start(RunSpec.of(BACKSTOP_WRITE, Work.HOLD, feed.source(), database.url()));
      watch(
          "Parking",
          process,
          feed,
          rows -> database.awaitBegun("backstop.message", "id", rows),
          row);
      database.awaitStored("parked", feed.count());
      process.stop();
      double bytes = StoreRows.storedBytes(database) / feed.count();
      row.figure("Bytes stored for a parked message", "", bytes);
      StoreRows.makeDue(database);
      apply("Draining", process, database, feed, row);
    }
  }

  private static void apply(
      String phase,
      ContenderProcess process,
      LedgerDatabase database,
      Feed feed,
      RowResult.Builder row)
      throws Exception {
    RunSpec spec = RunSpec.of(BACKSTOP_WRITE, Work.PLAIN, feed.source(), database.url());
    TimedRun timed = new TimedRun(process, database, spec);
    watch(phase, process, feed, rows -> database.awaitBegun("ledger", "place", rows), row);
    Run run = timed.finish(feed);
    System.err.println("  " + ResultText.progress(phase, Series.RATE, run));
    row.add(new Series(phase, true, Series.RATE, List.of(run)));
  }

  /** Samples the live heap at even steps, all of them while work is still in flight. */
  private static void watch(
      String phase, ContenderProcess process, Feed feed, Progress progress, RowResult.Builder row)
      throws Exception {
    double[] peakOfHalf = new double[2];
    for (int sample = 0; sample < SAMPLES; sample++) {
      progress.await(feed.count() / (SAMPLES + 1) * (sample + 1));
      int half = 2 * sample / SAMPLES;
      peakOfHalf[half] = Math.max(peakOfHalf[half], process.liveHeapBytes() / 1048576.0);
    }
    row.figure(phase + ", peak live heap", " MB", Math.max(peakOfHalf[0], peakOfHalf[1]));
    row.figure(phase + ", growth from first half to second", " MB", peakOfHalf[1] - peakOfHalf[0]);
  }

  private interface Progress {
    void await(int rows) throws SQLException, InterruptedException;
  }
}
