package dev.backstop.internal.run;

import java.util.concurrent.atomic.AtomicReference;

/** The race between a task and its timeout, which exactly one of them wins. */
final class Deadline {
  private enum State {
    RUNNING,
    FINISHED,
    EXPIRED
  }

  private final long timeout;
  private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
  private volatile long expiresAt;

  Deadline(long timeoutNanos) {
    this.timeout = timeoutNanos;
    this.expiresAt = System.nanoTime() + timeoutNanos;
  }

  /** True if the task won, now or earlier. */
  boolean finish() {
    return state.compareAndSet(State.RUNNING, State.FINISHED) || state.get() == State.FINISHED;
  }

  boolean expired() {
    return state.get() == State.EXPIRED;
  }

  /** Gives the task its whole timeout again. False if it has lost. */
  boolean restart() {
    expiresAt = System.nanoTime() + timeout;
    return state.get() == State.RUNNING;
  }

  /** Moves the deadline, for time that is not the task's fault. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // a lost update only shifts the timeout
  void extend(long nanos) {
    expiresAt += nanos;
  }

  /** True if the timeout won just now. */
  boolean expire(long now) {
    return now - expiresAt > 0 && state.compareAndSet(State.RUNNING, State.EXPIRED);
  }
}
