package dev.backstop.internal.common;

/** A part of a consumer that holds threads or connections between its start and its stop. */
public interface Service {
  /** Starts, or throws with nothing left to stop. */
  void start();

  /** Stops in bounded time. Called once, and only after a start that succeeded. */
  void stop();

  /** A service with nothing to start. */
  static Service onStop(Runnable stop) {
    return of(() -> {}, stop);
  }

  /** A service made of two actions. */
  static Service of(Runnable start, Runnable stop) {
    return new Service() {
      @Override
      public void start() {
        start.run();
      }

      @Override
      public void stop() {
        stop.run();
      }
    };
  }
}
