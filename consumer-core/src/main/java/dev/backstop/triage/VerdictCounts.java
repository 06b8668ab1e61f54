package dev.backstop.triage;

/** How many dead letters have each verdict. */
public record VerdictCounts(long safe, long needsFix, long unsafe) {
  /** All of them. */
  public long total() {
    return safe + needsFix + unsafe;
  }

  /** Those with this verdict. */
  public long of(Verdict verdict) {
    return switch (verdict) {
      case SAFE -> safe;
      case NEEDS_FIX -> needsFix;
      case UNSAFE -> unsafe;
    };
  }
}
