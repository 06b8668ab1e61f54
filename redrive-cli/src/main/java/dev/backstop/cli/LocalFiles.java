package dev.backstop.cli;

import static java.util.Objects.requireNonNull;

import dev.backstop.triage.TriageException;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads and writes the files that a person names. */
final class LocalFiles {
  /** Writes a file's content, and returns how many dead letters it holds. */
  interface Content {
    long writeTo(OutputStream out) throws IOException;
  }

  private LocalFiles() {}

  static boolean isStandardStream(Path path) {
    return path.toString().equals("-");
  }

  static String name(Path path) {
    return isStandardStream(path) ? "Standard input" : path.toString();
  }

  static InputStream open(Path path, ProcessEnvironment host) {
    if (isStandardStream(path)) {
      return host.in();
    }
    if (Files.isDirectory(path)) {
      throw CommandErrors.invalid(path + " is a directory. Name a file.");
    }
    try {
      return Files.newInputStream(path);
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  /** Creates a file that only its owner can read, under its name only once it is complete. */
  static long create(Path path, Content content) {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      throw CommandErrors.invalid(path + " exists. Remove it, or choose another name.");
    }
    try {
      Path partial =
          Files.createTempFile(
              requireNonNull(path.toAbsolutePath().getParent()), "redrive-cli-", ".partial");
      partial.toFile().deleteOnExit(); // for Ctrl-C
      try {
        long count;
        try (FileOutputStream file = new FileOutputStream(partial.toFile())) {
          OutputStream out = new BufferedOutputStream(file, 1 << 16);
          count = content.writeTo(out);
          out.flush();
          file.getFD().sync(); // a discard often follows
        }
        Files.move(partial, path);
        return count;
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw failure("write", path, e);
    } catch (UncheckedIOException e) {
      throw failure("write", path, requireNonNull(e.getCause()));
    }
  }

  private static TriageException failure(String verb, Path path, IOException e) {
    String why;
    if (e instanceof NoSuchFileException) {
      why = "no such file or directory. Check the path";
    } else if (e instanceof AccessDeniedException) {
      why = "permission denied. Check its permissions";
    } else {
      why =
          (e instanceof FileSystemException system ? system.getReason() : e.getMessage())
              + ". Check the path and its disk";
    }
    return CommandErrors.invalid("Cannot %s %s: %s.".formatted(verb, path, why));
  }
}
