package dev.backstop;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A user and a password, for PostgreSQL or for Kafka. Their builders take a supplier of these and
 * ask it for every new connection, so credentials can rotate without a restart.
 *
 * <p>A supplier must be thread-safe and quick, so cache what comes from a remote service. If it
 * throws at the start, the start fails. If it throws later, its last answer stays in use. Only a
 * {@link BackstopException}'s message is logged, since another could quote the secret.
 *
 * @param user null where the store's URL or builder names the user
 */
public record Credentials(@Nullable String user, String password) {
  /**
   * Checks both.
   *
   * @throws BackstopException if either is empty
   */
  public Credentials {
    if (requireNonNull(password, "password").isEmpty() || "".equals(user)) {
      throw new BackstopException(
          "the %s is empty".formatted(password.isEmpty() ? "password" : "user"));
    }
  }

  /**
   * Reads the password from a file each time it is asked, and names no user. The file is one line
   * of UTF-8. A byte order mark and the white space around the line are dropped.
   */
  public static Supplier<Credentials> fromFile(Path passwordFile) {
    SecretFile password = new SecretFile("password", passwordFile);
    return () -> new Credentials(null, password.read());
  }

  /** Like {@link #fromFile(Path)}, for a user that does not change. */
  public static Supplier<Credentials> fromFile(String user, Path passwordFile) {
    requireNonNull(user, "user");
    SecretFile password = new SecretFile("password", passwordFile);
    return () -> new Credentials(user, password.read());
  }

  /** Like {@link #fromFile(Path)}, where a rotation changes the user too. */
  public static Supplier<Credentials> fromFiles(Path userFile, Path passwordFile) {
    SecretFile user = new SecretFile("user", userFile);
    SecretFile password = new SecretFile("password", passwordFile);
    return () -> new Credentials(user.read(), password.read());
  }

  /** Omits the password. */
  @Override
  public String toString() {
    return "Credentials[user=" + user + "]";
  }
}
