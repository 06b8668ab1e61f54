package dev.backstop.benchmarks.bench.contender.jpa;

import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import org.springframework.transaction.annotation.Transactional;

/** An ordinary service, which knows nothing of messages. */
class Bookkeeper {
  private final Accounts accounts;
  private final LedgerEntries entries;

  Bookkeeper(Accounts accounts, LedgerEntries entries) {
    this.accounts = accounts;
    this.entries = entries;
  }

  @Transactional
  public void book(LedgerEvent event) {
    Account account = accounts.findById(event.account()).orElseThrow();
    account.cents += event.cents();
    entries.save(new LedgerEntry(event));
  }
}
