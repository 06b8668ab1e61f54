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
  APPLIED_EARLY("deferred, and applied early"),
  DEAD_LETTER_VANISHED("dead letters that vanished"),
  RISK_IGNORED("verdicts that ignored a risk"),
  REQUESTED_TWICE("requests received twice"),
  UNKNOWN_NOT_IN_DOUBT("unknown outcomes not in doubt"),
  IN_DOUBT_NOT_REFUSED("in doubt, and not refused by redrive"),
  PUBLISHED_MISSING("published: missing"),
  PUBLISHED_PHANTOM("published: phantom"),
  PUBLISHED_OUT_OF_ORDER("published: out of order"),
  PUBLISHED_UNSTABLE_ID("published: unstable id"),
  OUTSIDE_MISSING("outside: missing"),
  OUTSIDE_PHANTOM("outside: phantom"),
  OUTSIDE_OUT_OF_ORDER("outside: out of order"),
  TIMER_LOST("timers: lost"),
  TIMER_PHANTOM("timers: phantom"),
  TIMER_EARLY("timers: early"),
  TIMER_OUT_OF_ORDER("timers: out of order"),
  REHEARSAL_COMMITTED("rehearsed: committed"),
  REHEARSAL_PUBLISHED("rehearsed: published"),
  REHEARSAL_CALLED("rehearsed: called"),
  WRONGLY_PASSED("rehearsed: wrongly passed"),
  AUTOMATIC_LOOP("autoRedrive: tried too often"),
  WRONGLY_SETTLED("lookups: wrongly settled"),
  NOT_SETTLED("lookups: charged, and left in doubt"),
  RECONCILED_MISSING("reconciled: missing"),
  RECONCILED_WRONGLY("reconciled: wrong counts"),
  NOT_REPROCESSED("reprocessed: left out"),
  REPROCESSED_TWICE("reprocessed: twice"),
  WRONGLY_REPROCESSED("reprocessed: not ordered"),
  REPROCESSED_OUT_OF_ORDER("reprocessed: out of order"),
  KEY_LEFT_ON_OLD("reprocessed: key left on an old message"),
  REPROCESS_PUBLISHED("reprocessed: published"),
  REPROCESS_CALLED("reprocessed: called"),
  TROUBLE("consumers stuck, exited or not refused"),
  NOT_EXERCISED("features that a long run left out");

  private final String label;

  Violation(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
