package dev.backstop.triage;

import dev.backstop.spi.Labels;

/** Whether a dead letter may be redriven. */
public enum Verdict {
  /** It may be redriven. */
  SAFE,
  /** Harmless to run, but it would fail again. */
  NEEDS_FIX,
  /** Running it could do harm: it has an open {@link Risk}. */
  UNSAFE;

  /** The spelling used in SQL, metrics and the CLI, such as {@code needs-fix}. */
  public String label() {
    return Labels.of(this);
  }

  /**
   * The verdict with this label.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Verdict ofLabel(String label) {
    return Labels.parse(Verdict.class, "verdict", label);
  }
}
