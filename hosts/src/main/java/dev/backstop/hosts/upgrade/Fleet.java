package dev.backstop.hosts.upgrade;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The running instances of the service, by name. Each has all the lanes. */
final class Fleet implements AutoCloseable {
  private final Path work;
  private final String consumers;
  private final Tables tables;
  private final Map<String, Process> running = new ConcurrentHashMap<>();

  Fleet(Path work, Path settings, Tables tables) throws IOException {
    this.work = work;
    this.consumers = Files.readString(settings);
    this.tables = tables;
  }

  /** Returns once all its consumers have sent a heartbeat. */
  void start(String name, Release release, @Nullable Path keyset) throws IOException, SQLException {
    String since = tables.now();
    Process process = launch(name, release, keyset);
    Expect.soon(
        name + " has started",
        () -> {
          Expect.that(process.isAlive(), name + " has ended; see " + log(name));
          return tables.instancesStartedSince(since) == Lane.values().length;
        });
  }

  /** Requires that its start fails with these words. */
  void refusesToStart(String name, Release release, String words) throws IOException {
    Process process = launch(name, release, null);
    Expect.soon(name + " has refused to start", () -> !process.isAlive());
    running.remove(name);
    Expect.that(
        process.exitValue() != 0 && Files.readString(log(name)).contains(words),
        "%s should have said '%s'; see %s".formatted(name, words, log(name)));
  }

  void stop(String name) throws InterruptedException {
    Process process = take(name);
    process.destroy();
    Expect.that(process.waitFor(1, TimeUnit.MINUTES), name + " does not stop");
  }

  void kill(String name) throws InterruptedException {
    take(name).destroyForcibly().waitFor();
  }

  @Override
  public void close() {
    running.values().forEach(Process::destroyForcibly);
  }

  private Process take(String name) {
    Process process = requireNonNull(running.get(name));
    Expect.that(process.isAlive(), name + " has ended by itself; see " + log(name));
    return process;
  }

  private Process launch(String name, Release release, @Nullable Path keyset) throws IOException {
    String store =
        "\nstore:\n  url: ${BACKSTOP_DB_URL}\n  pool-size: 10\n"
            + (keyset == null ? "" : "  keyset-file: " + keyset + "\n");
    Process process =
        release.startService(
            Files.writeString(work.resolve(name + ".yaml"), consumers + store), log(name));
    running.put(name, process);
    return process;
  }

  private Path log(String name) {
    return work.resolve(name + ".log");
  }
}
