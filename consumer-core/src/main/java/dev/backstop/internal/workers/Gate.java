package dev.backstop.internal.workers;

import java.util.function.BooleanSupplier;

/** Says whether the waiting tasks of {@link Workers} may start. */
public record Gate(BooleanSupplier any, BooleanSupplier live) {
  /** Lets every task start. */
  public static final Gate OPEN = new Gate(() -> true, () -> true);

  /** Whether a task may start now. A yes may use something up, so one must then start. */
  boolean opens() {
    return any.getAsBoolean();
  }

  /** Whether that task may be a live message's. */
  boolean opensForLive() {
    return live.getAsBoolean();
  }
}
