package dev.backstop.benchmarks.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.benchmarks.bench.contender.ContenderMain;
import dev.backstop.benchmarks.bench.contender.RunSpec;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Drives a {@link ContenderMain}. */
final class ContenderProcess implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Process process;
  private final Path log;
  private final Writer commands;
  private final BufferedReader answers;
  private long compiledAtStart;
  private long startedAt;
  private double compilingShare;

  ContenderProcess(String name, String heap, Path log, boolean profiled) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError"));
    for (String property : List.of("logback.configurationFile", "aws.disableEc2Metadata")) {
      command.add("-D" + property + "=" + System.getProperty(property));
    }
    if (profiled) {
      // Or samples in inlined code are put down to the nearest safepoint.
      command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
    }
    String flags = System.getenv().getOrDefault("BENCH_JAVA_OPTS", "").strip();
    if (!flags.isEmpty()) {
      command.addAll(List.of(flags.split("\\s+")));
    }
    command.add(ContenderMain.class.getName());
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    // The build puts there the jars that a peer needs in another version than Backstop does.
    Path ownJars = Path.of(System.getProperty("bench.target", "."), "peers", name);
    builder
        .environment()
        .put(
            "CLASSPATH",
            String.join(File.pathSeparator, ownJars + "/*", System.getProperty("java.class.path")));
    this.log = log;
    this.process = builder.start();
    this.commands = process.outputWriter(UTF_8);
    this.answers = process.inputReader(UTF_8);
  }

  void start(RunSpec spec) throws IOException {
    ask(JSON.writeValueAsString(spec));
    compiledAtStart = ask(ContenderMain.COMPILING);
    startedAt = System.nanoTime();
  }

  /** Ends the run, and gives the number of its SQS calls. */
  long stop() throws IOException {
    compilingShare =
        (ask(ContenderMain.COMPILING) - compiledAtStart) * 1e6 / (System.nanoTime() - startedAt);
    return ask(ContenderMain.STOP);
  }

  long liveHeapBytes() throws IOException {
    return ask(ContenderMain.HEAP);
  }

  /** For how much of the last run's time the JIT compiler worked. */
  double compilingShare() {
    return compilingShare;
  }

  void startProfile() throws IOException {
    ask(ContenderMain.START_PROFILE);
  }

  /** Ends the profile, and adds it to a file. */
  void endProfile(Path file) throws IOException {
    ask(ContenderMain.END_PROFILE + file.toAbsolutePath());
  }

  Duration cpu() {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }

  /** Ends it as {@code kill -9} does. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  private long ask(String command) throws IOException {
    commands.write(command + "\n");
    commands.flush();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(ContenderMain.ANSWER)) {
        return Long.parseLong(line.substring(ContenderMain.ANSWER.length()));
      }
    }
    throw new IOException("the contender ended; see " + log);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
  }
}
