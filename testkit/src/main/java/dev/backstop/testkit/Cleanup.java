package dev.backstop.testkit;

/** Runs an action once: when asked to, or else when the JVM exits. */
final class Cleanup {
  private final Runnable action;
  private final Thread hook = new Thread(this::runOnce, "backstop-testkit-cleanup");
  private volatile boolean started;

  Cleanup(Runnable action) {
    this.action = action;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  void run() {
    runOnce();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook runs too, and finds nothing left to do.
    }
  }

  void requireNotRun(String server) {
    if (started) {
      throw new IllegalStateException("This " + server + " is closed. Start a new one.");
    }
  }

  // Synchronized so that the hook keeps the JVM alive while another thread finishes the action.
  private synchronized void runOnce() {
    if (!started) {
      started = true;
      action.run();
    }
  }
}
