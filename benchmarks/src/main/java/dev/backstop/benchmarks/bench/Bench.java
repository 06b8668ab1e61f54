package dev.backstop.benchmarks.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Runs the chosen rows, and saves and prints each result as it comes. */
public final class Bench {
  private Bench() {}

  /** See {@code --help}. */
  public static void main(String[] args) throws Exception {
    if (List.of(args).contains("--help")) {
      System.out.print(Options.USAGE);
      return;
    }
    Options options;
    try {
      options = Options.parse(args);
    } catch (IllegalArgumentException e) {
      System.err.println("bench: " + e.getMessage() + ". See bin/bench --help.");
      System.exit(2);
      return;
    }
    System.exit(run(options) ? 0 : 1);
  }

  private static boolean run(Options options) throws Exception {
    Path directory = Files.createDirectories(options.directory());
    List<String> rows = options.only();
    Results results = rows.isEmpty() ? new Results(directory) : Results.load(directory);
    boolean clean = true;
    try (Lab lab = new Lab(options)) {
      for (String row : rows.isEmpty() ? Rows.all().keySet() : rows) {
        clean &= runRow(row, lab, results);
      }
    }
    System.out.println(options.json() ? results.json() : ResultText.markdown(results.rows()));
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
