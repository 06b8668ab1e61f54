package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.Contender;
import dev.backstop.benchmarks.bench.contender.Work;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** A row in which Backstop and one peer do the same work on the backlog. */
record Duel(String title, Work work, Contender ours, Contender peer) {
  private static final Duration DELAY = Duration.ofMillis(1);
  private static final int PINGS = 500;

  void local(Lab lab, RowResult.Builder row) throws Exception {
    row.title(title);
    race(lab, row, url -> url);
  }

  void remote(Lab lab, RowResult.Builder row) throws Exception {
    row.title(title + ", 1 ms added to each round trip");
    try (DelayProxy proxy = DelayProxy.start(lab.postgres().port(), DELAY)) {
      race(lab, row, proxy::jdbcUrl);
      String url = lab.postgres().jdbcUrl();
      row.figure(
          "Added to an idle round trip", " ms", pingMillis(proxy.jdbcUrl(url)) - pingMillis(url));
    }
  }

  private void race(Lab lab, RowResult.Builder row, UnaryOperator<String> route) throws Exception {
    Race race = new Race(lab).seconds(HandlerRows.SECONDS);
    for (Contender contender : List.of(ours, peer)) {
      race.enter(
          contender.label(),
          contender,
          messages -> race.lap(contender, work, lab.backlog().tail(messages), route));
    }
    List<Series> all = race.run(row);
    row.ratio(all.get(0), all.get(1));
    HandlerRows.messagesPerCommit(row, all.get(0));
  }

  /** The median time of a query that does nothing. */
  private static double pingMillis(String url) throws SQLException {
    long[] nanos = new long[PINGS];
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement ping = connection.prepareStatement("select 1")) {
      for (int i = 0; i < PINGS; i++) {
        long began = System.nanoTime();
        ping.execute();
        nanos[i] = System.nanoTime() - began;
      }
    }
    Arrays.sort(nanos);
    return nanos[PINGS / 2] / 1e6;
  }
}
