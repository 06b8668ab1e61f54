package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The entry point of {@code bin/chaos}. */
public final class Chaos {
  private static final int VIOLATED = 1;
  private static final int BAD_USAGE = 2;
  private static final int BROKE_DOWN = 3;

  private Chaos() {}

  /** Exits with 0 only if every guarantee held. */
  public static void main(String[] args) throws IOException {
    if (List.of(args).contains("--help")) {
      System.out.print(Options.USAGE);
      return;
    }
    Options options;
    try {
      options = Options.parse(args);
    } catch (IllegalArgumentException e) {
      System.err.printf("chaos: %s%n%n%s", e.getMessage(), Options.USAGE);
      System.exit(BAD_USAGE);
      return;
    }
    System.exit(run(options));
  }

  private static int run(Options options) throws IOException {
    Path directory = Files.createTempDirectory("backstop-chaos-");
    System.out.printf("Seed %d. Logs are in %s%n", options.seed(), directory);
    int status;
    try (ChaosRun run = new ChaosRun(options, directory)) {
      Report report = run.perform();
      System.out.print(report.text());
      status = report.passed() ? 0 : VIOLATED;
    } catch (Exception e) {
      System.err.println("chaos: the run broke down before it could be checked.");
      e.printStackTrace(System.err);
      status = BROKE_DOWN;
    }
    if (status == 0 && !options.keepLogs()) {
      Directories.delete(directory);
    } else {
      System.out.println("Logs and evidence are kept in " + directory);
    }
    return status;
  }
}
