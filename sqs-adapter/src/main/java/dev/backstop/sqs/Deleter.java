package dev.backstop.sqs;

import dev.backstop.spi.OngoingFailures;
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
  private final HeldMessages heldMessages;
  private final OngoingFailures ongoingFailures;

  Deleter(SqsQueue queue, HeldMessages heldMessages, OngoingFailures ongoingFailures) {
    this.queue = queue;
    this.heldMessages = heldMessages;
    this.ongoingFailures = ongoingFailures;
  }

  /** Waits for a batch, and returns once each of its entries is deleted or never can be. */
  void deleteNext() throws InterruptedException {
    List<HeldMessage> left = delete(heldMessages.awaitDeletes());
    for (int failures = 1; !left.isEmpty(); failures++) {
      RetryPause.sleepAfter(failures);
      left = delete(left);
    }
  }

  /** Returns the messages to try again. */
  private List<HeldMessage> delete(List<HeldMessage> batch) {
    Map<Integer, BatchResultErrorEntry> failed;
    try {
      failed = queue.delete(batch.stream().map(held -> held.receipt.handle()).toList());
    } catch (RuntimeException e) {
      ongoingFailures.report(DELETE, queue.describe(e));
      return batch;
    }
    List<HeldMessage> done = new ArrayList<>(batch);
    List<HeldMessage> again = new ArrayList<>();
    failed.forEach(
        (position, error) -> {
          HeldMessage held = batch.get(position);
          if (!SqsErrors.passes(error)) {
            log.warn(
                "SQS would not delete {} ({}). If it comes again, it is skipped as a duplicate.",
                held.message().origin(),
                error.code());
          } else {
            ongoingFailures.report(DELETE, "SQS answered " + error.code());
            again.add(held);
            done.remove(held);
          }
        });
    if (again.isEmpty()) {
      ongoingFailures.clear(DELETE);
    }
    heldMessages.forget(done);
    return again;
  }
}
