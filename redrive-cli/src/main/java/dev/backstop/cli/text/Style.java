package dev.backstop.cli.text;

import dev.backstop.triage.Verdict;

/** The few ways in which text stands out. */
public enum Style {
  PLAIN(0),
  STRONG(1),
  BAD(31),
  GOOD(32),
  CAUTION(33),
  COMMAND(36);

  final int code;

  Style(int code) {
    this.code = code;
  }

  /** The colour of a verdict. */
  public static Style of(Verdict verdict) {
    return switch (verdict) {
      case SAFE -> GOOD;
      case NEEDS_FIX -> CAUTION;
      case UNSAFE -> BAD;
    };
  }
}
