package dev.backstop.benchmarks.bench.contender.jpa;

import dev.backstop.benchmarks.bench.contender.LedgerEvent;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.springframework.data.domain.Persistable;

/**
 * A row of the ledger. It is always new, so saving it neither reads first nor hides a duplicate.
 */
@Entity
@Table(name = "ledger")
class LedgerEntry implements Persistable<Long> {
  @Id long number;
  int account;
  long cents;

  LedgerEntry() {}

  LedgerEntry(LedgerEvent event) {
    number = event.number();
    account = event.account();
    cents = event.cents();
  }

  @Override
  public Long getId() {
    return number;
  }

  @Override
  public boolean isNew() {
    return true;
  }
}
