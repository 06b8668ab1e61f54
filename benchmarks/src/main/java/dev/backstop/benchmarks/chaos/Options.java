package dev.backstop.benchmarks.chaos;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** The command line. */
record Options(long seed, Duration length, List<Broker> brokers, boolean keepLogs) {
  static final String USAGE =
      """
      Usage: bin/chaos [--seed N] [--minutes M] [--broker kafka|sqs-fifo] [--keep-logs]

      Runs consumers under faults, then checks that every guarantee held.

        --seed N       fixes the messages and the sequence of faults (default: random)
        --minutes M    how long faults are injected, from 0.1 to 240 (default: 20)
        --broker NAME  one broker only (default: both at once)
        --keep-logs    keeps logs and evidence after a run that passes too

      Exits with 0 if all held, 1 if not, 2 for bad usage and 3 if the run broke down.
      """;

  /**
   * The old release's. It is short, so that dead letters grow stale during a run. But a long run
   * must heal some first, and under faults that can take minutes.
   */
  Duration replayWindow() {
    return Exercise.isLong(length) ? length.dividedBy(3) : Duration.ofSeconds(10);
  }

  static Options parse(String... args) {
    long seed = ThreadLocalRandom.current().nextLong(1_000_000);
    Duration length = Duration.ofMinutes(20);
    List<Broker> brokers = List.of(Broker.values());
    boolean keepLogs = false;
    for (Iterator<String> rest = List.of(args).iterator(); rest.hasNext(); ) {
      String option = rest.next();
      switch (option) {
        case "--seed" -> seed = value(option, rest, "a whole number", Long::parseLong);
        case "--minutes" -> length = value(option, rest, "from 0.1 to 240", Options::minutes);
        case "--broker" -> brokers = List.of(value(option, rest, "kafka or sqs-fifo", Broker::of));
        case "--keep-logs" -> keepLogs = true;
        default -> throw new IllegalArgumentException("unknown option " + option);
      }
    }
    return new Options(seed, length, brokers, keepLogs);
  }

  private static <T> T value(
      String option, Iterator<String> rest, String wanted, Function<String, T> parser) {
    try {
      return parser.apply(rest.hasNext() ? rest.next() : "");
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(option + " must be " + wanted, e);
    }
  }

  private static Duration minutes(String text) {
    double minutes = Double.parseDouble(text);
    if (minutes >= 0.1 && minutes <= 240) {
      return Duration.ofSeconds(Math.round(minutes * 60));
    }
    throw new IllegalArgumentException(text);
  }
}
