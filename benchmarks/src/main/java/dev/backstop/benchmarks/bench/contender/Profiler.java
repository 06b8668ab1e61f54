package dev.backstop.benchmarks.bench.contender;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** Flight recordings of this JVM. Recordings that follow one another in a file read as one. */
final class Profiler {
  /** A run lasts a few seconds, in which the usual 10 ms would give too few samples. */
  private static final Duration SAMPLING = Duration.ofMillis(2);

  private @Nullable Recording recording;

  void start() throws IOException, ParseException {
    recording = new Recording(Configuration.getConfiguration("profile"));
    recording.enable("jdk.ExecutionSample").withPeriod(SAMPLING);
    recording.start();
  }

  void end(Path file) throws IOException {
    try (Recording ended = requireNonNull(recording)) {
      ended.stop();
      try (InputStream in = ended.getStream(null, null);
          OutputStream out = Files.newOutputStream(file, CREATE, APPEND)) {
        in.transferTo(out);
      }
    }
  }
}
