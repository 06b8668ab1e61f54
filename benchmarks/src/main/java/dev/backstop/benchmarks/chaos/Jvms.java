package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts the run's Java processes, and sees that none outlives it. Thread-safe. */
final class Jvms implements AutoCloseable {
  private static final List<String> FLAGS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          // Takes a good part off each of the many starts.
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          "-XX:+ExitOnOutOfMemoryError",
          "-Xmx256m",
          "-Daws.disableEc2Metadata=true",
          "-Dlogback.configurationFile=dev/backstop/benchmarks/chaos/logback.xml");

  private final List<Process> running = new ArrayList<>();
  private boolean closed;

  Jvms() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  static List<String> command(Class<?> main, List<String> args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(FLAGS);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(args);
    return command;
  }

  synchronized Process start(
      Class<?> main, List<String> args, Map<String, String> environment, Path log)
      throws IOException {
    if (closed) {
      throw new IOException("The run is over");
    }
    ProcessBuilder builder =
        new ProcessBuilder(command(main, args))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    Process process = builder.start();
    running.removeIf(old -> !old.isAlive());
    running.add(process);
    return process;
  }

  /** Unlike {@link Process#destroy}, leaves the process's standard input open. */
  static void signal(Process process, String signal) throws IOException, InterruptedException {
    if (process.isAlive()) {
      new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(signal, process.pid()))
          .start()
          .waitFor();
    }
  }

  /** For a child to call: it halts if the run dies with no chance to end it. */
  static void haltWithParent() {
    Thread watcher =
        new Thread(
            () -> {
              try {
                System.in.transferTo(OutputStream.nullOutputStream());
              } catch (IOException gone) {
                // The same as the end of the input.
              }
              Runtime.getRuntime().halt(1);
            });
    watcher.setDaemon(true);
    watcher.start();
  }

  /** SIGKILL ends a stopped process too. */
  @Override
  public synchronized void close() {
    closed = true;
    running.forEach(Process::destroyForcibly);
    running.forEach(process -> process.onExit().join());
  }
}
