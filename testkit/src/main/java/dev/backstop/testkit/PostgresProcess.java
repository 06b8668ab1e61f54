package dev.backstop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operating system's side of one PostgreSQL server. Its owner serializes all calls. */
final class PostgresProcess {
  static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String NOBODY = "nobody";

  // Lines of postmaster.pid.
  private static final int PID_LINE = 0;
  private static final int MEMORY_LINE = 6;
  private static final int STATUS_LINE = 7;

  private final Path directory;
  private final Path data;
  private final Path lock;
  private final Path log;
  private final Map<String, String> settings;
  private @Nullable Process server;

  PostgresProcess(Path directory, Map<String, String> settings) {
    this.directory = directory;
    this.data = directory.resolve("data");
    this.lock = data.resolve("postmaster.pid");
    this.log = directory.resolve("postgres.log");
    this.settings = settings;
  }

  void initialize() throws IOException, InterruptedException {
    handOver(directory);
    List<String> options =
        List.of(
            "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
    if (launch("initdb", options).waitFor() != 0) {
      throw failure("initdb failed");
    }
  }

  /** Takes over a copy of a stopped server's data, to follow that server as its standby. */
  void initializeFrom(PostgresProcess primary) throws IOException, InterruptedException {
    handOver(directory);
    if (run("cp", "-Rp", primary.data.toString(), data.toString()) != 0) {
      throw failure("the primary's data could not be copied");
    }
    handOver(Files.createFile(data.resolve("standby.signal")));
  }

  /** Starts the server unless it runs, and returns once it accepts connections. */
  void start() throws IOException, InterruptedException {
    if (server != null && server.isAlive()) {
      return;
    }
    List<String> options = new ArrayList<>();
    settings.forEach((name, value) -> options.addAll(List.of("-c", name + "=" + value)));
    Process started = launch("postgres", options);
    server = started;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!isReady(started)) {
      if (!started.isAlive()) {
        throw failure("it exited");
      }
      if (System.nanoTime() - deadline > 0) {
        throw failure("it accepted no connection within " + PATIENCE.toSeconds() + " s");
      }
      Thread.sleep(20);
    }
  }

  /** Ends all sessions, writes a checkpoint and exits. */
  void stop() throws IOException, InterruptedException {
    signal("INT");
  }

  /** Exits at once. The data is not needed again. */
  void quit() throws IOException, InterruptedException {
    signal("QUIT");
  }

  void kill() throws IOException, InterruptedException {
    if (server == null || !server.isAlive()) {
      return;
    }
    // Frozen first, so that it forks no child that the list would miss.
    send("STOP", server.pid());
    List<ProcessHandle> children = server.descendants().toList();
    children.forEach(ProcessHandle::destroyForcibly);
    server.destroyForcibly().waitFor();

    // A killed server leaves its shared memory, and a pid that another process may get next.
    List<String> lines = lockLines();
    if (lines.size() > MEMORY_LINE) {
      String[] keyAndId = lines.get(MEMORY_LINE).trim().split(" +");
      run("ipcrm", "-m", keyAndId[keyAndId.length - 1]);
    }
    Files.deleteIfExists(lock);
  }

  private void signal(String name) throws IOException, InterruptedException {
    if (server != null && server.isAlive()) {
      send(name, server.pid());
      server.waitFor();
    }
  }

  private void send(String signal, long pid) throws IOException, InterruptedException {
    run("sh", "-c", "kill -%s %d".formatted(signal, pid));
  }

  private boolean isReady(Process process) throws IOException {
    List<String> lines = lockLines();
    return lines.size() > STATUS_LINE
        && lines.get(PID_LINE).equals(Long.toString(process.pid()))
        && lines.get(STATUS_LINE).startsWith("ready");
  }

  private List<String> lockLines() throws IOException {
    try {
      return Files.readAllLines(lock);
    } catch (NoSuchFileException notYet) {
      return List.of();
    }
  }

  private Process launch(String program, List<String> options) throws IOException {
    List<String> command = new ArrayList<>(asOrdinaryUser());
    command.add(PostgresBinaries.directory().resolve(program).toString());
    command.addAll(List.of("-D", data.toString()));
    command.addAll(options);
    return spawn(command);
  }

  /**
   * PostgreSQL refuses to run as root. Both tools replace themselves, so the pid is the server's.
   */
  private static List<String> asOrdinaryUser() {
    if (!ROOT) {
      return List.of();
    }
    return System.getProperty("os.name").startsWith("Mac")
        ? List.of("chroot", "-u", NOBODY, "/")
        : List.of("setpriv", "--reuid=" + NOBODY, "--regid=65534", "--clear-groups");
  }

  private static void handOver(Path path) throws IOException {
    if (ROOT) {
      Files.setOwner(
          path, path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(NOBODY));
    }
  }

  private int run(String... command) throws IOException, InterruptedException {
    return spawn(List.of(command)).waitFor();
  }

  private Process spawn(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    return builder.start();
  }

  private IOException failure(String what) throws IOException {
    List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - 8), lines.size());
    return new IOException(what + ". Its log ends:\n" + String.join("\n", last));
  }
}
