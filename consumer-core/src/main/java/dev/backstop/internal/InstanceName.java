package dev.backstop.internal;

import dev.backstop.spi.StoredText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Names this process to people. */
public final class InstanceName {
  private InstanceName() {}

  /** {@code HOST/PID}, found without a DNS lookup, which could hang. */
  public static String get() {
    return StoredText.of(host(), 100) + "/" + ProcessHandle.current().pid();
  }

  private static String host() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      return Objects.toString(System.getenv("HOSTNAME"), "localhost");
    }
  }
}
