package dev.backstop.hosts.upgrade;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Ends the check at the first thing that is not as it should be. */
final class Expect {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private Expect() {}

  static void that(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  static void soon(String what, Callable<Boolean> holds) {
    Awaitility.await(what)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .pollInSameThread()
        .until(holds);
  }
}
