package dev.backstop.postgres.internal.tink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.PayloadCipher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a keyset file through its changes. No failure quotes what it holds. Thread-safe. */
public final class KeysetFile {
  private static final Logger log = LoggerFactory.getLogger(KeysetFile.class);
  private static final int MAX_BYTES = 1 << 20;
  private static final long LOOK_EVERY = TimeUnit.SECONDS.toNanos(2);

  private final Path path;
  private final @Nullable String kmsKeyUri;
  private final @Nullable ClassLoader kmsClients = Thread.currentThread().getContextClassLoader();
  private final AtomicBoolean looking = new AtomicBoolean();
  private volatile @Nullable PayloadCipher keys;
  private volatile long lookedAt = System.nanoTime() - LOOK_EVERY;
  private String content = "";
  private @Nullable String failure;

  /** With a null {@code kmsKeyUri}, the keyset is in clear. */
  public KeysetFile(Path path, @Nullable String kmsKeyUri) {
    this.path = path;
    this.kmsKeyUri = kmsKeyUri;
  }

  /**
   * The latest keys that could be read. Waits for the file and the KMS only while there are none.
   */
  public PayloadCipher keys() throws GeneralSecurityException {
    PayloadCipher known = keys;
    if (known == null) {
      return first();
    }
    if (isTimeToLook() && looking.compareAndSet(false, true)) {
      Thread thread = new Thread(this::lookAgain, "backstop-keyset");
      thread.setDaemon(true);
      thread.start();
    }
    return known;
  }

  private synchronized PayloadCipher first() throws GeneralSecurityException {
    if (keys == null && isTimeToLook()) {
      look();
    }
    PayloadCipher known = keys;
    if (known == null) {
      throw new GeneralSecurityException(failure);
    }
    return known;
  }

  private synchronized void lookAgain() {
    try {
      String failedBefore = failure;
      PayloadCipher before = keys;
      look();
      if (failure != null && !failure.equals(failedBefore)) {
        log.warn("The keys that were read before stay in use, since {}.", failure);
      } else if (!Objects.equals(keys, before)) {
        log.info(
            "The keyset {} has changed. Its current key is {}.",
            path,
            requireNonNull(keys).currentKeyId());
      }
    } finally {
      looking.set(false);
    }
  }

  private boolean isTimeToLook() {
    return System.nanoTime() - lookedAt >= LOOK_EVERY;
  }

  private void look() {
    try {
      String json = read();
      if (keys == null || !json.equals(content)) {
        keys =
            kmsKeyUri == null ? Keyset.inClear(json) : Keyset.wrapped(json, kmsKeyUri, kmsClients);
        content = json;
      }
      failure = null;
    } catch (GeneralSecurityException e) {
      // What is no path may be the keyset itself, given to the wrong setting.
      String name = path.toString().contains("{") ? "(not shown)" : path.toString();
      failure = "the keyset file " + name + " " + e.getMessage();
    } finally {
      lookedAt = System.nanoTime();
    }
  }

  private String read() throws GeneralSecurityException {
    if (!Files.isRegularFile(path)) {
      throw new GeneralSecurityException(
          Files.exists(path) ? "is not a regular file" : "does not exist");
    }
    try (InputStream in = Files.newInputStream(path)) {
      return new String(in.readNBytes(MAX_BYTES), UTF_8);
    } catch (AccessDeniedException e) {
      throw new GeneralSecurityException(
          "may not be read by user " + System.getProperty("user.name"), e);
    } catch (IOException e) {
      throw new GeneralSecurityException(
          "cannot be read (" + e.getClass().getSimpleName() + ")", e);
    }
  }
}
