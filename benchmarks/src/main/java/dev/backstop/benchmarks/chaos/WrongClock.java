package dev.backstop.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Sets one process's wall clock wrong with libfaketime, and leaves its monotonic clock alone. */
record WrongClock(String library) {
  /** Empty unless {@code faketime} is installed and preloads its library as on Linux. */
  static Optional<WrongClock> find() throws InterruptedException {
    try {
      Process faketime =
          new ProcessBuilder("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD").start();
      String library = new String(faketime.getInputStream().readAllBytes(), UTF_8).strip();
      return faketime.waitFor() == 0 ? Optional.of(new WrongClock(library)) : Optional.empty();
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
  }

  /** The environment of a process whose clock is off by {@code offset}, such as {@code -3h}. */
  Map<String, String> environment(String offset) {
    return Map.of(
        "LD_PRELOAD",
        library,
        "FAKETIME",
        offset,
        "FAKETIME_DONT_FAKE_MONOTONIC",
        "1",
        // Otherwise the JVM's timed waits return at once.
        "FAKETIME_FORCE_MONOTONIC_FIX",
        "0");
  }
}
