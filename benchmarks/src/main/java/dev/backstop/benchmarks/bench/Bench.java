package dev.backstop.benchmarks.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the chosen rows, and saves and prints each result as it comes. */
public final class Bench {
  private static final String USAGE =
      """
      Usage: bin/bench [--quick] [--json] [--only ROW,...] [--out DIRECTORY]

      Measures Backstop against its peers on local servers. Takes about an hour,
      and needs the machine to itself, 8 GB of memory and 15 GB of disk.

        --quick   one small run of each row, which shows that it works but not how fast
        --json    print the results as JSON
        --only    run these rows, and keep the saved results of the others
        --out     where results.json, results.md, results.svg and the logs go
                  (default: benchmarks/target/bench, or bench-quick)

      Rows: %s

      BENCH_JAVA_OPTS adds flags to the contenders' JVMs, such as a profiler's.
      Exits with 1 if a row failed or lost, repeated or reordered a message.
      """
          .formatted(String.join(", ", Rows.all().keySet()));

  private final List<String> rows = new ArrayList<>();
  private boolean quick;
  private boolean json;
  private @Nullable Path out;

  private Bench() {}

  /** See {@code --help}. */
  public static void main(String[] args) throws Exception {
    if (List.of(args).contains("--help")) {
      System.out.print(USAGE);
      return;
    }
    Bench bench = new Bench();
    try {
      bench.parse(new ArrayDeque<>(List.of(args)));
    } catch (IllegalArgumentException e) {
      System.err.println("bench: " + e.getMessage() + ". See bin/bench --help.");
      System.exit(2);
    }
    System.exit(bench.run() ? 0 : 1);
  }

  private void parse(Deque<String> args) {
    while (!args.isEmpty()) {
      String option = args.remove();
      switch (option) {
        case "--quick" -> quick = true;
        case "--json" -> json = true;
        case "--only" -> rows.addAll(List.of(valueOf(option, args).split(",")));
        case "--out" -> out = Path.of(valueOf(option, args));
        default -> throw new IllegalArgumentException("there is no option " + option);
      }
    }
    for (String row : rows) {
      if (!Rows.all().containsKey(row)) {
        throw new IllegalArgumentException("there is no row '" + row + "'");
      }
    }
  }

  private static String valueOf(String option, Deque<String> args) {
    if (args.isEmpty()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return args.remove();
  }

  private boolean run() throws Exception {
    Path directory =
        out != null
            ? out
            : Path.of(System.getProperty("bench.target", "."), quick ? "bench-quick" : "bench");
    Files.createDirectories(directory);
    Results results = rows.isEmpty() ? new Results(directory) : Results.load(directory);
    boolean clean = true;
    try (Lab lab = new Lab(quick, directory)) {
      for (String row : rows.isEmpty() ? Rows.all().keySet() : rows) {
        clean &= runRow(row, lab, results);
      }
    }
    System.out.println(json ? results.json() : ResultText.markdown(results.rows()));
    System.err.println("Saved in " + directory);
    return clean;
  }

  private static boolean runRow(String id, Lab lab, Results results) throws Exception {
    long began = System.nanoTime();
    System.err.println(id);
    try {
      RowResult.Builder row = new RowResult.Builder(id, lab.describe());
      requireNonNull(Rows.all().get(id)).measure(lab, row);
      RowResult result = row.build();
      results.save(result);
      result.findings().forEach(finding -> System.err.println("  " + ResultText.sentence(finding)));
      System.err.printf("  took %d s%n", Duration.ofNanos(System.nanoTime() - began).toSeconds());
      return true;
    } catch (RuntimeException | SQLException | IOException e) {
      System.err.println("  FAILED: " + e);
      results.forget(id);
      lab.endContenders();
      return false;
    }
  }
}
