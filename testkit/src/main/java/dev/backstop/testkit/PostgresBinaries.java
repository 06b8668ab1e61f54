package dev.backstop.testkit;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** Unpacks zonky's PostgreSQL build for this platform, once per user, into a cache directory. */
final class PostgresBinaries {
  private static final String CACHE_VARIABLE = "BACKSTOP_CACHE_DIR";
  private static final Set<PosixFilePermission> SHARED =
      PosixFilePermissions.fromString("rwxr-xr-x");

  private PostgresBinaries() {}

  /** Returns the directory that holds {@code initdb} and {@code postgres}. */
  static synchronized Path directory() throws IOException {
    URL archive = archive();
    Path cache = cache();
    Path home = cache.resolve("postgres-" + checksum(archive));
    if (!Files.isDirectory(home)) {
      Path partial = newDirectoryIn(cache);
      try {
        unpack(archive, partial);
        Files.move(partial, home, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        delete(partial);
        if (!Files.isDirectory(home)) { // Otherwise another JVM was quicker.
          throw e;
        }
      }
    }
    return home.resolve("bin");
  }

  private static URL archive() {
    String os =
        System.getProperty("os.name").toLowerCase(Locale.ROOT).replace("mac os x", "darwin");
    String arch =
        System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm_64");
    URL archive = PostgresBinaries.class.getResource("/postgres-%s-%s.txz".formatted(os, arch));
    if (archive == null) {
      throw new IllegalStateException(
          "LocalPostgres has no binaries for %s on %s. It has them for Linux and macOS, x86-64 and arm64."
              .formatted(os, arch));
    }
    return archive;
  }

  private static Path cache() {
    String chosen = System.getenv(CACHE_VARIABLE);
    if (chosen != null && !chosen.isBlank()) {
      return Path.of(chosen).toAbsolutePath();
    }
    // Root runs PostgreSQL as nobody, who cannot enter root's home.
    return PostgresProcess.ROOT
        ? Path.of("/var/cache/backstop")
        : Path.of(System.getProperty("user.home"), ".cache", "backstop").toAbsolutePath();
  }

  private static Path newDirectoryIn(Path cache) throws IOException {
    try {
      createDirectories(cache);
      return Files.setPosixFilePermissions(Files.createTempDirectory(cache, "partial-"), SHARED);
    } catch (IOException e) {
      throw new IOException(
          "%s is not writable; set %s to a directory that is".formatted(cache, CACHE_VARIABLE), e);
    }
  }

  private static String checksum(URL archive) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(archive.openStream(), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return Long.toHexString(in.getChecksum().getValue());
    }
  }

  private static void unpack(URL archive, Path into) throws IOException {
    try (InputStream packed = new BufferedInputStream(archive.openStream());
        TarArchiveInputStream tar =
            new TarArchiveInputStream(new XZCompressorInputStream(packed))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        Path file = entry.resolveIn(into);
        createDirectories(entry.isDirectory() ? file : file.resolve("..").normalize());
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
          Files.createLink(file, into.resolve(entry.getLinkName()));
        } else if (!entry.isDirectory()) {
          Files.copy(tar, file);
          Files.setPosixFilePermissions(file, SHARED);
        }
      }
    }
  }

  /** Like {@link Files#createDirectories}, but open to nobody whatever the umask. */
  private static void createDirectories(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDirectories(parent);
      Files.setPosixFilePermissions(Files.createDirectories(directory), SHARED);
    }
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
