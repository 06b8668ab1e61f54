package dev.backstop.benchmarks.chaos;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** What an event moves between two of a few accounts that all keys share. */
record Transfer(int from, int to, long cents) {
  static final int ACCOUNTS = 20;

  /** One event in four has a transfer, which follows from its id. */
  static Optional<Transfer> of(long eventId) {
    if (eventId % 4 != 0) {
      return Optional.empty();
    }
    SplittableRandom random = new SplittableRandom(eventId);
    int from = random.nextInt(ACCOUNTS);
    int to = (from + random.nextInt(1, ACCOUNTS)) % ACCOUNTS;
    return Optional.of(new Transfer(from, to, random.nextLong(1, 1_000_000)));
  }

  /** What it adds to each of its accounts, the debit first. */
  List<Evidence.Balance> changes() {
    return List.of(new Evidence.Balance(from, -cents), new Evidence.Balance(to, cents));
  }
}
