package dev.backstop.benchmarks.bench.contender;

/** What the handler does with each event, besides the ledger insert. */
public enum Work {
  PLAIN,
  /** Also inserts into a second table. */
  TWO_STATEMENTS,
  /** Reads its account's balance first, and updates it to the sum. */
  BALANCE,
  /** Waits 20 ms first, at a concurrency of 256. */
  SLOW,
  /** One event in a hundred fails once, and is tried again after a second. */
  FLAKY,
  /** Every event fails for good, which makes dead letters. */
  REJECT,
  /** Every event fails and waits for hours, which parks the rest of its key. */
  HOLD
}
