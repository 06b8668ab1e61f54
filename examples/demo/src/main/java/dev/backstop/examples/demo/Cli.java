package dev.backstop.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the real {@code redrive-cli}, showing each command as one would type it. */
final class Cli {
  static final int OK = 0;
  static final int NOT_ALL_PASSED = 1;
  static final int REFUSED = 4;

  private final String script = System.getProperty("demo.cli", "bin/redrive-cli");
  private final String databaseUrl;

  Cli(String databaseUrl) {
    this.databaseUrl = databaseUrl;
  }

  /** Runs a command and gives its exit code. */
  int run(String... args) throws IOException, InterruptedException {
    System.out.println(
        Stream.of(args)
            .map(arg -> arg.matches("[\\w./:-]+") ? arg : "'" + arg + "'")
            .collect(Collectors.joining(" ", "\n$ bin/redrive-cli ", "\n")));
    return command(args).inheritIO().start().waitFor();
  }

  void expect(int exitCode, String... args) throws IOException, InterruptedException {
    int actual = run(args);
    if (actual != exitCode) {
      throw new IllegalStateException(
          "redrive-cli %s ended with %d, not %d".formatted(args[0], actual, exitCode));
    }
  }

  /** Starts the console, which ends with this JVM, and gives its link. */
  String startConsole() throws IOException {
    Process console =
        command("console", "--port", "0", "--json").redirectError(Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(console::destroy));
    String listening = console.inputReader(UTF_8).readLine();
    if (listening == null) {
      throw new IllegalStateException("the console did not start");
    }
    return new ObjectMapper().readTree(listening).path("url").asText();
  }

  private ProcessBuilder command(String... args) {
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of(script), Stream.of(args)).toList());
    command.environment().keySet().removeIf(name -> name.startsWith("BACKSTOP_"));
    command.environment().put("BACKSTOP_DB_URL", databaseUrl);
    return command;
  }
}
