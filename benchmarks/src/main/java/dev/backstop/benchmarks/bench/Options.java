package dev.backstop.benchmarks.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;

/**
 * The command line.
 *
 * @param only the rows to run; empty for all
 * @param runs how many measured runs each contender has, if not its row's own number
 * @param warmUpSeconds the longest that a contender warms up for a row
 */
record Options(
    List<String> only,
    boolean quick,
    boolean json,
    boolean profile,
    OptionalInt runs,
    int warmUpSeconds,
    Path directory) {
  private static final int WARM_UP_SECONDS = 90;
  private static final String HANDLERS = "handlers";

  static final String USAGE =
      """
      Usage: bin/bench [--quick] [--json] [--only ROW,...] [--runs N] [--warm-up SECONDS]
                       [--profile] [--out DIRECTORY]

      Measures Backstop against its peers on local servers. Takes over an hour,
      and needs the machine to itself, 8 GB of memory and 15 GB of disk.

        --quick     one small run of each row, which shows that it works but not how fast
        --json      print the results as JSON
        --only      run these rows, and keep the saved results of the others
        --runs      measured runs of each contender (default: 5, or 3 where runs are long)
        --warm-up   the longest that a contender warms up for a row (default: %d)
        --profile   record each contender's measured runs with Java Flight Recorder
        --out       where results.json, results.md, results.svg, the logs and the profiles go
                    (default: benchmarks/target/bench, or bench-quick)

      Rows: %s

      --only %s stands for: %s

      --runs, --warm-up and --profile apply to the rows in which contenders take turns.
      BENCH_JAVA_OPTS adds flags to the contenders' JVMs.
      Exits with 1 if a row failed or lost, repeated or reordered a message.
      """
          .formatted(
              WARM_UP_SECONDS,
              String.join(", ", Rows.all().keySet()),
              HANDLERS,
              String.join(", ", Rows.handlers().keySet()));

  static Options parse(String... args) {
    List<String> only = new ArrayList<>();
    boolean quick = false;
    boolean json = false;
    boolean profile = false;
    OptionalInt runs = OptionalInt.empty();
    int warmUpSeconds = WARM_UP_SECONDS;
    Path out = null;
    for (Iterator<String> rest = List.of(args).iterator(); rest.hasNext(); ) {
      String option = rest.next();
      switch (option) {
        case "--quick" -> quick = true;
        case "--json" -> json = true;
        case "--profile" -> profile = true;
        case "--only" -> only.addAll(rows(value(option, rest)));
        case "--runs" -> runs = OptionalInt.of(count(option, rest));
        case "--warm-up" -> warmUpSeconds = count(option, rest);
        case "--out" -> out = Path.of(value(option, rest));
        default -> throw new IllegalArgumentException("there is no option " + option);
      }
    }
    if (out == null) {
      out = Path.of(System.getProperty("bench.target", "."), quick ? "bench-quick" : "bench");
    }
    return new Options(only, quick, json, profile, runs, warmUpSeconds, out);
  }

  /** What a reader of the results must know of these options, to go before the machine's name. */
  String caveats() {
    if (quick) {
      return "quick run, not a measurement; ";
    }
    return (profile ? "under a profiler; " : "")
        + (warmUpSeconds < WARM_UP_SECONDS ? "warm-up cut to " + warmUpSeconds + " s; " : "");
  }

  private static List<String> rows(String names) {
    List<String> rows = new ArrayList<>();
    for (String name : names.split(",", -1)) {
      if (name.equals(HANDLERS)) {
        rows.addAll(Rows.handlers().keySet());
      } else if (Rows.all().containsKey(name)) {
        rows.add(name);
      } else {
        throw new IllegalArgumentException("there is no row '" + name + "'");
      }
    }
    return rows;
  }

  private static int count(String option, Iterator<String> rest) {
    String value = value(option, rest);
    if (!value.matches("[1-9][0-9]{0,2}")) {
      throw new IllegalArgumentException(option + " must be a whole number from 1 to 999");
    }
    return Integer.parseInt(value);
  }

  private static String value(String option, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return rest.next();
  }
}
