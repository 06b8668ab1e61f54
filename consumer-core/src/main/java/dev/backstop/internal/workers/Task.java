package dev.backstop.internal.workers;

/** User code to run under a timeout. */
public interface Task {
  /** Runs it. Before acting on its result, it must win {@link Deadline#finish()}. */
  void run(Deadline deadline);

  /** Called on another thread if the deadline won. The task's own thread may still be running. */
  void timedOut(StackTraceElement[] where);

  /** Whether it should no longer be started. */
  boolean abandoned();

  /** Called in place of {@link #run}. */
  void abandon();
}
