package dev.backstop.benchmarks.chaos;

/** What the checker looks for. Each must be zero. */
enum Violation {
  LOST("lost"),
  DUPLICATED("duplicated"),
  OUT_OF_ORDER("out of order"),
  WRONGLY_DEAD_LETTERED("wrongly dead-lettered"),
  WRONGLY_APPLIED("wrongly applied"),
  WRONG_BALANCE("wrong shared balances"),
  MISROUTED("misrouted"),
  DEAD_LETTER_VANISHED("dead letters that vanished"),
  RISK_IGNORED("verdicts that ignored a risk"),
  REQUESTED_TWICE("requests received twice"),
  UNKNOWN_NOT_IN_DOUBT("unknown outcomes not in doubt"),
  IN_DOUBT_NOT_REFUSED("in doubt, and not refused by redrive"),
  PUBLISHED_MISSING("published: missing"),
  PUBLISHED_PHANTOM("published: phantom"),
  PUBLISHED_OUT_OF_ORDER("published: out of order"),
  PUBLISHED_UNSTABLE_ID("published: unstable id"),
  TROUBLE("consumers stuck, exited or not refused");

  private final String label;

  Violation(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
