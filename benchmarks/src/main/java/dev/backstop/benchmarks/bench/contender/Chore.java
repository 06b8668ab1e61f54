package dev.backstop.benchmarks.bench.contender;

import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What every contender's handler does besides its statements. */
final class Chore {
  static final String LEDGER = "insert into ledger (number, account, cents) values (?, ?, ?)";
  static final String RECEIPT = "insert into receipt (number, currency) values (?, ?)";

  private final Work work;
  private final Set<Long> failed = ConcurrentHashMap.newKeySet();

  Chore(Work work) {
    this.work = work;
  }

  void perform(LedgerEvent event) {
    switch (work) {
      case PLAIN, TWO_STATEMENTS, BALANCE -> {}
      case SLOW -> pause();
      case FLAKY -> {
        if (event.number() % 100 == 0 && failed.add(event.number())) {
          throw new TransientException("one in a hundred fails once", RunSpec.BACKOFF);
        }
      }
      case REJECT -> throw new PermanentException("rejected until the redrive");
      case HOLD -> throw new IllegalStateException("held until the drain");
    }
  }

  private static void pause() {
    try {
      Thread.sleep(20);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
