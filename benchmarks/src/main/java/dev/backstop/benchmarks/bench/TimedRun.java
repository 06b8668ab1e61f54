package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.RowResult.Run;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** One run, from its start until the ledger is complete and checked. */
final class TimedRun {
  private final ContenderProcess process;
  private final LedgerDatabase database;
  private final RunSpec spec;
  private final Duration consumerBefore;
  private final Map<Long, Duration> databaseBefore = databaseCpu();

  /** Starts the run. */
  TimedRun(ContenderProcess process, LedgerDatabase database, RunSpec spec) throws IOException {
    this.process = process;
    this.database = database;
    this.spec = spec;
    Duration beforeStart = process.cpu();
    process.start(spec);
    // Starting Spring Boot and Hibernate would outweigh the messages.
    this.consumerBefore = spec.contender().isApplication() ? process.cpu() : beforeStart;
  }

  /** Waits for the feed's events, ends the run and gives its rate. */
  Run finish(Feed feed) throws IOException, SQLException, InterruptedException {
    return finishAfter(feed.count(), feed);
  }

  /** Ends the run part of the way. Only one key's events are then sure to leave no gaps. */
  Run finishAfter(int messages, Feed whole) throws IOException, SQLException, InterruptedException {
    database.awaitLedger(messages);
    Duration consumerCpu = process.cpu().minus(consumerBefore);
    Duration databaseCpu =
        databaseCpu().entrySet().stream()
            .map(
                now ->
                    now.getValue().minus(databaseBefore.getOrDefault(now.getKey(), Duration.ZERO)))
            .reduce(Duration.ZERO, Duration::plus);
    long sqsCalls = process.stop();

    Feed feed =
        messages == whole.count()
            ? whole
            : new Feed(
                whole.source(),
                whole.first(),
                (int) database.number("select count(*) from ledger"));
    long late = database.check(spec, feed);
    boolean promisesOrder = !spec.source().onSqs() && spec.contender() != Contender.RETRY_TOPICS;
    if (late > 0 && promisesOrder) {
      throw new IllegalStateException(
          "%s applied %d events out of order".formatted(spec.contender().label(), late));
    }
    return new Run(
        feed.count() / Math.max(0.001, database.seconds()),
        feed.count(),
        spec.source().onSqs() ? 0 : late,
        sqsCalls,
        consumerCpu.toNanos() / 1e3 / feed.count(),
        databaseCpu.toNanos() / 1e3 / feed.count(),
        database.commits());
  }

  /** Of each of PostgreSQL's processes that is alive. */
  private static Map<Long, Duration> databaseCpu() {
    Map<Long, Duration> cpu = new HashMap<>();
    for (ProcessHandle child : ProcessHandle.current().descendants().toList()) {
      ProcessHandle.Info info = child.info();
      if (info.command().orElse("").endsWith("postgres")) {
        cpu.put(child.pid(), info.totalCpuDuration().orElse(Duration.ZERO));
      }
    }
    return cpu;
  }
}
