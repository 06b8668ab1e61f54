package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.triage.PayloadEditor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code edit} that change many dead letters. */
final class BulkEditOptions {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration LONGEST_TIMEOUT = Duration.ofHours(1);

  @Option(
      names = "--patch",
      paramLabel = "JSON",
      order = 3,
      description = "A JSON merge patch for each payload; null removes a field.")
  private @Nullable String patch;

  @Option(
      names = "--patch-file",
      paramLabel = "FILE",
      order = 4,
      description = "The same, from a file; - for standard input.")
  private @Nullable Path patchFile;

  @Option(
      names = "--through",
      paramLabel = "COMMAND",
      order = 5,
      description = "A shell command that reads one payload and writes the new one.")
  private @Nullable String command;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      order = 6,
      description = "How long it may take for one. Default: 10s.")
  private @Nullable Duration timeout;

  @Option(names = "--dry-run", order = 7, description = "Show the changes and make none.")
  private boolean dryRun;

  boolean isGiven() {
    return dryRun || Stream.of(patch, patchFile, command, timeout).anyMatch(Objects::nonNull);
  }

  boolean runsProgram() {
    return command != null;
  }

  boolean isDryRun() {
    return dryRun;
  }

  PayloadEditor editor(ProcessEnvironment host) throws IOException {
    if (Stream.of(patch, patchFile, command).filter(Objects::nonNull).count() != 1) {
      throw CommandErrors.invalid("Give exactly one of --patch, --patch-file and --through.");
    }
    if (timeout != null
        && (command == null || timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0)) {
      throw CommandErrors.invalid("--timeout goes with --through, and is from 1ms to 1h.");
    }
    if (command != null) {
      return new FilterProgram(command, timeout == null ? DEFAULT_TIMEOUT : timeout);
    }
    return PayloadEditor.mergePatch(
        patch != null ? patch.getBytes(UTF_8) : read(requireNonNull(patchFile), host));
  }

  private static byte[] read(Path path, ProcessEnvironment host) throws IOException {
    try (InputStream in = LocalFiles.open(path, host)) {
      byte[] bytes = in.readNBytes(EditCommand.MAX_BYTES + 1);
      if (bytes.length > EditCommand.MAX_BYTES) {
        throw CommandErrors.invalid(
            LocalFiles.name(path) + " is larger than 16 MiB. Check that it is the right file.");
      }
      return bytes;
    }
  }
}
