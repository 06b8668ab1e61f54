package dev.backstop.settings.spi;

import dev.backstop.Credentials;
import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingValues;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The settings by which the store and Kafka read credentials that rotate. */
public final class CredentialFiles {
  /** The store has a {@code user} of its own, which also goes with a fixed password. */
  static final Setting<String> KAFKA_USER =
      Setting.of("user", String.class, "The SASL user whose password is in `password-file`.");

  static final Setting<String> USER_FILE =
      Setting.of(
          "user-file",
          String.class,
          "In place of `user`, where a rotation changes the user too: a file that holds it.");
  static final Setting<String> PASSWORD_FILE =
      Setting.of(
          "password-file",
          String.class,
          "A file that holds the password. It is read for each new connection, so the password"
              + " can rotate without a restart.");

  /** What every section that connects to Kafka has. */
  static final List<Setting<String>> OF_KAFKA = List.of(KAFKA_USER, USER_FILE, PASSWORD_FILE);

  private CredentialFiles() {}

  /** For the store's own pool. Empty without one, or if no file is named. Reads none. */
  static Optional<Supplier<Credentials>> ofStore(SettingValues store) {
    return named(store).filter(unused -> store.given(StoreSection.URL) != null);
  }

  /** The same settings where the store has no URL, and so uses the application's pool. */
  public static Optional<Supplier<Credentials>> ofApplicationPool(SettingValues store) {
    return store.given(StoreSection.URL) == null ? named(store) : Optional.empty();
  }

  /** A fixed user is left to the pool. */
  private static Optional<Supplier<Credentials>> named(SettingValues store) {
    Optional<Path> userFile = path(store, USER_FILE);
    Optional<Path> passwordFile = path(store, PASSWORD_FILE);
    if (userFile.isPresent() && store.given(StoreSection.USER) != null) {
      throw new IllegalArgumentException("user and user-file are both set; keep one");
    }
    if (passwordFile.isEmpty()) {
      if (userFile.isPresent()) {
        throw new IllegalArgumentException("user-file needs password-file beside it");
      }
      return Optional.empty();
    }
    if (store.given(StoreSection.PASSWORD) != null) {
      throw new IllegalArgumentException("password and password-file are both set; keep one");
    }
    return Optional.of(
        userFile.isPresent()
            ? Credentials.fromFiles(userFile.get(), passwordFile.get())
            : Credentials.fromFile(passwordFile.get()));
  }

  /** Empty if none of {@link #OF_KAFKA} is given. Reads no file. */
  static Optional<Supplier<Credentials>> ofKafka(SettingValues kafka) {
    String user = kafka.given(KAFKA_USER);
    Optional<Path> userFile = path(kafka, USER_FILE);
    Optional<Path> passwordFile = path(kafka, PASSWORD_FILE);
    if (user == null && userFile.isEmpty() && passwordFile.isEmpty()) {
      return Optional.empty();
    }
    if (passwordFile.isEmpty() || (user == null) == userFile.isEmpty()) {
      throw new IllegalArgumentException(
          "signing in from a file needs password-file, and exactly one of user and user-file");
    }
    return Optional.of(
        user == null
            ? Credentials.fromFiles(userFile.get(), passwordFile.get())
            : Credentials.fromFile(user, passwordFile.get()));
  }

  /** A blank one is not given: Spring binds that for a variable with an empty default. */
  private static Optional<Path> path(SettingValues values, Setting<String> setting) {
    try {
      return Optional.ofNullable(values.given(setting))
          .filter(text -> !text.isBlank())
          .map(Path::of);
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException(setting.key() + " is no path: " + e.getReason());
    }
  }
}
