package dev.backstop.internal.workers;

import dev.backstop.internal.common.NanoClock;
import java.util.concurrent.atomic.AtomicReference;

/** The race between a task and its timeout, which exactly one of them wins. */
public final class Deadline {
  private enum State {
    RUNNING,
    FINISHED,
    EXPIRED
  }

  private final long timeout;
  private final NanoClock clock;
  private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
  private volatile long expiresAt;

  Deadline(long timeoutNanos, NanoClock clock) {
    this.clock = clock;
    this.timeout = timeoutNanos;
    this.expiresAt = clock.now() + timeoutNanos;
  }

  /** True if the task won, now or earlier. */
  public boolean finish() {
    return state.compareAndSet(State.RUNNING, State.FINISHED) || state.get() == State.FINISHED;
  }

  /** Whether the timeout won. */
  public boolean expired() {
    return state.get() == State.EXPIRED;
  }

  /** Gives the task its whole timeout again. False if it has lost. */
  public boolean restart() {
    expiresAt = clock.now() + timeout;
    return state.get() == State.RUNNING;
  }

  /** Moves the deadline, for time that is not the task's fault. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // a lost update only shifts the timeout
  public void extend(long nanos) {
    expiresAt += nanos;
  }

  /** True if the timeout won just now. */
  boolean expire(long now) {
    return now - expiresAt > 0 && state.compareAndSet(State.RUNNING, State.EXPIRED);
  }
}
