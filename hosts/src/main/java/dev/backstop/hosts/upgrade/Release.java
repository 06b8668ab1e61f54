package dev.backstop.hosts.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The service and the CLI of one release, as processes. */
record Release(
    String version, String serviceClasspath, String cliClasspath, Map<String, String> environment) {

  /** How a command has ended. */
  record Answer(int exitCode, String output) {}

  Process startService(Path settings, Path log) throws IOException {
    return java(serviceClasspath, "dev.backstop.service.Main", List.of(settings.toString()))
        .redirectOutput(log.toFile())
        .start();
  }

  /** Runs a command whose words are separated by spaces, and then these. */
  Answer run(String command, String... more) throws IOException, InterruptedException {
    List<String> words = Stream.of(command.split(" ", -1), more).flatMap(Stream::of).toList();
    Process process = java(cliClasspath, "dev.backstop.cli.Main", words).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Answer(process.waitFor(), output.replaceAll("\\s+", " "));
  }

  /** The output of a command that must succeed. */
  String ok(String command, String... more) throws IOException, InterruptedException {
    Answer answer = run(command, more);
    Expect.that(
        answer.exitCode() == 0, "'%s' of %s failed: %s".formatted(command, version, answer));
    return answer.output();
  }

  /** Requires that the command fails with these words. */
  void refuses(String words, String command, String... more)
      throws IOException, InterruptedException {
    Answer answer = run(command, more);
    Expect.that(
        answer.exitCode() != 0 && answer.output().contains(words),
        "'%s' of %s should be refused with '%s': %s".formatted(command, version, words, answer));
  }

  private ProcessBuilder java(String classpath, String main, List<String> arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-cp",
                classpath,
                main));
    command.addAll(arguments);
    ProcessBuilder java = new ProcessBuilder(command).redirectErrorStream(true);
    // The developer's own AWS or Backstop settings must not reach it.
    java.environment().clear();
    java.environment().putAll(environment);
    java.environment().put("RELEASE", version);
    return java;
  }
}
