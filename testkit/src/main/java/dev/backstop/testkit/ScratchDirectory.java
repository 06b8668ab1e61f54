package dev.backstop.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A temporary directory that goes away, with the PostgreSQL server in it, however the JVM ends.
 *
 * <p>No shutdown hook runs after kill -9. So the work falls to a shell that waits for the end of
 * its input, which comes when we close the pipe or the kernel does.
 */
final class ScratchDirectory implements AutoCloseable {
  private static final String JANITOR =
      """
      trap '' HUP INT TERM
      read -r _
      lock="$1/data/postmaster.pid"
      if [ -f "$lock" ] && kill -QUIT "$(head -n 1 "$lock")"; then
        tries=0
        while [ -f "$lock" ] && [ $((tries += 1)) -lt 200 ]; do sleep 0.05; done
      fi
      rm -rf "$1"
      """;

  private final Path path;
  private final Process janitor;

  ScratchDirectory(String prefix) {
    try {
      path = Files.createTempDirectory(prefix).toAbsolutePath();
      janitor =
          new ProcessBuilder("sh", "-c", JANITOR, "backstop-janitor", path.toString())
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException("Could not set up a directory in java.io.tmpdir", e);
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    try {
      janitor.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException("Could not remove " + path, e);
    }
    janitor.onExit().join();
  }
}
