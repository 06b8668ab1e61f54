package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Gives replays the time to finish. The brief deploys replace the version that they run on, block
 * their keys or stop them, so without this a run would mostly check replays that were cut short.
 *
 * @param records a supplier, since a failover moves the database
 * @param directory where the members keep their tallies
 */
record ReplayWait(Broker broker, Load load, Supplier<Records> records, Path directory) {
  /** Before this, only brief deploys come, so that a short run has them. */
  private static final Duration FIRST_AFTER = Duration.ofSeconds(45);

  /** Enough for the longest deferral to end, and then for a few tries between other faults. */
  private static final Duration LONGEST = Duration.ofSeconds(150);

  private static final Duration POLL = Duration.ofSeconds(2);

  boolean isDue(Span span) throws IOException {
    return span.elapsed().compareTo(FIRST_AFTER) >= 0 && !haveFinished();
  }

  /** Returns once the run has had each kind of replay, or after {@link #LONGEST}. */
  void await(Span span) throws InterruptedException, IOException {
    Span patience = new Span(LONGEST);
    load.deferBriefly(broker.rereads());
    try {
      while (!span.isOver() && !patience.isOver() && !haveFinished()) {
        span.sleep(POLL);
      }
    } finally {
      load.deferBriefly(false);
    }
  }

  private boolean haveFinished() throws IOException {
    ReplayRecords replays = new ReplayRecords(records.get());
    try {
      return replays.finishedRehearsals(false) > 0
          && replays.finishedRehearsals(true) > 0
          && replays.healed() > 0
          && Tally.sum(directory, broker).getOrDefault(Tally.REHEARSED_CALLS, 0L) > 0
          && (!broker.rereads() || replays.finishedReprocesses() > 0);
    } catch (SQLException outage) {
      return false;
    }
  }
}
