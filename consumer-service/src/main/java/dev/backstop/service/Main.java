package dev.backstop.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** The {@code consumer-service} command. */
public final class Main {
  private static final int OK = 0;
  private static final int FAILED = 1;
  private static final int BAD_SETTINGS = 2;
  private static final String USAGE =
      """
      Usage: consumer-service [--check] FILE

      Runs the consumers that the YAML file describes until SIGTERM or Ctrl-C, then drains them.

        --check     Validate the file, print the settings in force without secrets, and exit.
                    Calls neither the database nor a broker.
        -h, --help  Print this text.

      Exit status: 0 drained or valid; 1 a consumer could not start or stopped by itself;
      2 wrong arguments or settings.
      """;

  private Main() {}

  /** Runs the command and exits. */
  public static void main(String[] args) {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    PrintStream err = new PrintStream(System.err, true, UTF_8);
    JsonLogs.start(err);
    int status = FAILED;
    try {
      status = run(List.of(args), System.getenv(), out, err);
    } catch (RuntimeException | Error e) {
      LoggerFactory.getLogger(Main.class).error("The service failed.", e);
    }
    // Threads of the user's code must not keep a stopped service alive.
    System.exit(status);
  }

  static int run(
      List<String> args, Map<String, String> environment, PrintStream out, PrintStream err) {
    if (args.contains("--help") || args.contains("-h")) {
      out.print(USAGE);
      return OK;
    }
    List<String> files = args.stream().filter(arg -> !arg.equals("--check")).toList();
    if (files.size() != 1 || files.get(0).startsWith("-")) {
      err.println(
          files.stream()
              .filter(arg -> arg.startsWith("-"))
              .findFirst()
              .map(arg -> "Unknown option " + arg + ".")
              .orElse("Name one YAML file."));
      err.print(USAGE);
      return BAD_SETTINGS;
    }
    try (LoadedFile loaded = LoadedFile.read(Path.of(files.get(0)), environment)) {
      if (args.contains("--check")) {
        out.print(EffectiveSettings.print(loaded));
        return OK;
      }
      JsonLogs.start(out);
      JsonLogs.apply(loaded.settings().get(ServiceSection.LOGGING));
      return new RunningConsumers(loaded).run() ? OK : FAILED;
    } catch (FileErrors.Refused | InvalidPathException e) {
      err.println(e.getMessage());
      return BAD_SETTINGS;
    }
  }
}
