package dev.backstop.sqs;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;

/** Deletes acknowledged messages in batches. Several threads may run it. */
final class Deleter {
  private static final Logger log = LoggerFactory.getLogger(Deleter.class);
  private static final String DELETE = "delete messages";

  private final SqsQueue queue;
  private final Loans loans;
  private final Troubles troubles;

  Deleter(SqsQueue queue, Loans loans, Troubles troubles) {
    this.queue = queue;
    this.loans = loans;
    this.troubles = troubles;
  }

  /** Waits for a batch, and returns once each of its entries is deleted or never can be. */
  void deleteNext() throws InterruptedException {
    List<Loan> left = delete(loans.awaitDeletes());
    for (int failures = 1; !left.isEmpty(); failures++) {
      Troubles.backOff(failures);
      left = delete(left);
    }
  }

  /** Returns the loans to try again. */
  private List<Loan> delete(List<Loan> batch) {
    Map<Integer, BatchResultErrorEntry> failed;
    try {
      failed = queue.delete(batch.stream().map(loan -> loan.receipt.handle()).toList());
    } catch (RuntimeException e) {
      troubles.report(DELETE, e);
      return batch;
    }
    List<Loan> done = new ArrayList<>(batch);
    List<Loan> again = new ArrayList<>();
    failed.forEach(
        (position, error) -> {
          Loan loan = batch.get(position);
          if (Boolean.TRUE.equals(error.senderFault())) {
            log.warn(
                "SQS would not delete {} ({}). If it comes again, it is skipped as a duplicate.",
                loan.message().origin(),
                error.code());
          } else {
            troubles.report(DELETE, "SQS answered " + error.code());
            again.add(loan);
            done.remove(loan);
          }
        });
    if (again.isEmpty()) {
      troubles.clear(DELETE);
    }
    loans.forget(done);
    return again;
  }
}
