package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.Medians.median;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What a million timers cost the relay: while they wait, and when they fall due together. */
final class TimerRows {
  private static final int TIMERS = 1_000_000;
  private static final int MESSAGES = 300_000;
  private static final int PROBES = 500;
  private static final long PROBE_PAUSE_MILLIS = 20;

  private TimerRows() {}

  /** The figures of one side of a comparison, over all its runs. */
  private static final class Side {
    final List<Double> rates = new ArrayList<>();
    final List<Double> delays = new ArrayList<>();
  }

  static void waiting(Lab lab, RowResult.Builder row) throws Exception {
    row.title("The relay beside a million timers that are not due");
    warmUp(lab);
    Side without = new Side();
    Side with = new Side();
    for (int run = 0; run < runs(lab); run++) {
      sendBeside(lab, 0, without);
      sendBeside(lab, lab.scaled(TIMERS), with);
    }
    row.figure("Rate without timers", " msg/s", median(without.rates));
    row.figure("Rate with them to without", "x", median(with.rates) / median(without.rates));
    row.figure("Commit to broker without timers, median", " ms", median(without.delays));
    row.figure(
        "That median with them to without", "x", median(with.delays) / median(without.delays));
    row.figure("Commit to broker without timers, p99", " ms", quantile(without.delays, 0.99));
    row.figure("Commit to broker with them, p99", " ms", quantile(with.delays, 0.99));
  }

  static void due(Lab lab, RowResult.Builder row) throws Exception {
    row.title("A million timers fall due together");
    warmUp(lab);
    List<Double> messageRates = new ArrayList<>();
    List<Double> timerRates = new ArrayList<>();
    for (int run = 0; run < runs(lab); run++) {
      try (RelayRun relay = new RelayRun(lab)) {
        relay.addMessages(lab.scaled(TIMERS));
        messageRates.add(sendAll(relay));
      }
      try (RelayRun relay = new RelayRun(lab)) {
        relay.addDueTimers(lab.scaled(TIMERS));
        timerRates.add(sendAll(relay));
      }
    }
    List<Double> delays = delaysAmongDueTimers(lab);
    row.figure("Rate of as many plain messages", " msg/s", median(messageRates));
    row.figure("Rate of the timers to that", "x", median(timerRates) / median(messageRates));
    row.figure("Commit to broker of another message meanwhile, median", " ms", median(delays));
    row.figure("The same, p99", " ms", quantile(delays, 0.99));
  }

  private static void warmUp(Lab lab) throws SQLException, InterruptedException {
    try (RelayRun relay = new RelayRun(lab)) {
      relay.addMessages(lab.scaled(MESSAGES) / 2);
      relay.addDueTimers(lab.scaled(MESSAGES) / 2);
      sendAll(relay);
    }
  }

  private static double sendAll(RelayRun relay) throws SQLException, InterruptedException {
    relay.start();
    double rate = relay.rate();
    relay.check();
    System.err.println("  " + ResultText.number(rate) + " msg/s");
    return rate;
  }

  private static void sendBeside(Lab lab, int timers, Side side)
      throws SQLException, InterruptedException {
    try (RelayRun relay = new RelayRun(lab)) {
      relay.addWaitingTimers(timers);
      relay.addMessages(lab.scaled(MESSAGES));
      relay.start();
      side.rates.add(relay.rate());
      for (int i = 0; i < lab.scaled(PROBES); i++) {
        Thread.sleep(PROBE_PAUSE_MILLIS);
        side.delays.add(relay.probe());
      }
      relay.check();
    }
  }

  private static List<Double> delaysAmongDueTimers(Lab lab)
      throws SQLException, InterruptedException {
    try (RelayRun relay = new RelayRun(lab)) {
      relay.addDueTimers(lab.scaled(TIMERS));
      relay.start();
      List<Double> delays = new ArrayList<>();
      do {
        delays.add(relay.probe());
        Thread.sleep(PROBE_PAUSE_MILLIS);
      } while (!relay.hasSentAll() && delays.size() < 10 * PROBES);
      relay.rate();
      relay.check();
      return delays;
    }
  }

  private static int runs(Lab lab) {
    return lab.quick() ? 1 : 3;
  }

  private static double quantile(List<Double> values, double share) {
    return values.stream().sorted().toList().get((int) (values.size() * share));
  }
}
