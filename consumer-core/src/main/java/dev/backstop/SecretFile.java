package dev.backstop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** A file that holds one user or one password. No failure quotes what it holds. */
final class SecretFile {
  private static final int MAX_BYTES = 64 << 10;
  // What a secret manager holds when a user and a password are one secret.
  private static final Pattern JSON = Pattern.compile("(?s)\\{\\s*\"\\w+\"\\s*:.*}");

  private final String holds;
  private final Path path;

  SecretFile(String holds, Path path) {
    this.holds = holds;
    this.path = requireNonNull(path, holds + "File");
  }

  /** Follows links anew each time, since Kubernetes rotates a secret by replacing one. */
  String read() {
    String secret = text().replaceFirst("^\ufeff", "").strip();
    if (secret.isEmpty()) {
      throw refused("is empty");
    }
    if (JSON.matcher(secret).matches()) {
      throw refused("holds a JSON object; write only the " + holds + " to it");
    }
    if (secret.lines().count() > 1) {
      throw refused("has several lines; write only the " + holds + " to it");
    }
    return secret;
  }

  private String text() {
    // A pipe could be read only once, and would then block the thread that connects.
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw refused(
          Files.isDirectory(path)
              ? "is a directory; name the file in it"
              : "is a pipe or a device; name a file that can be read again");
    }
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw refused("is larger than 64 KiB; write only the " + holds + " to it");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.contains("\0")) {
        throw new CharacterCodingException(); // UTF-16 without a byte order mark
      }
      return text;
    } catch (CharacterCodingException e) {
      throw refused("is not UTF-8 text; save it as UTF-8");
    } catch (NoSuchFileException e) {
      throw refused("does not exist");
    } catch (AccessDeniedException e) {
      throw refused("may not be read by user " + System.getProperty("user.name"));
    } catch (IOException e) {
      throw refused("cannot be read (" + e.getClass().getSimpleName() + ")");
    }
  }

  private BackstopException refused(String why) {
    Path directory = path.getParent();
    // A path that leads nowhere may be the password itself, given to the wrong setting.
    boolean isPath =
        Files.exists(path)
            || (directory != null && directory.getNameCount() > 0 && Files.exists(directory));
    return new BackstopException(
        isPath
            ? "the %s file %s %s".formatted(holds, path, why)
            : "the %s file %s (its path is not shown, in case that is the %s)"
                .formatted(holds, why, holds));
  }
}
