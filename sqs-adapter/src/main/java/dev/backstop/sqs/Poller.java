package dev.backstop.sqs;

import dev.backstop.spi.Intake;
import dev.backstop.sqs.Loan.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import software.amazon.awssdk.services.sqs.model.Message;

/** One thread's long polls. */
final class Poller {
  private static final String RECEIVE = "receive messages";

  private final SqsQueue queue;
  private final Intake intake;
  private final Demand demand;
  private final Troubles troubles;
  private final Duration waitTime;
  private final Duration visibility;

  Poller(
      SqsQueue queue,
      Intake intake,
      Demand demand,
      Troubles troubles,
      Duration waitTime,
      Duration visibility) {
    this.queue = queue;
    this.intake = intake;
    this.demand = demand;
    this.troubles = troubles;
    this.waitTime = waitTime;
    this.visibility = visibility;
  }

  /** Receives until the source is stopped. */
  void run() throws InterruptedException {
    while (demand.awaitTurn()) {
      int received = 0;
      try {
        received = receive();
      } finally {
        demand.finished(received);
      }
    }
  }

  private int receive() throws InterruptedException {
    String attemptId = UUID.randomUUID().toString();
    long attemptBegan = System.nanoTime();
    for (int failures = 1; !demand.stopped(); failures++) {
      long requestedAt = System.nanoTime();
      // By now others may have received the lost answer's messages, which voids the id for good.
      if (requestedAt - attemptBegan >= visibility.toNanos()) {
        attemptId = UUID.randomUUID().toString();
        attemptBegan = requestedAt;
      }
      List<Message> messages;
      try {
        messages = queue.receive(waitTime, visibility, attemptId);
      } catch (RuntimeException e) {
        if (!demand.stopped()) {
          troubles.report(RECEIVE, e);
          Troubles.backOff(failures);
        }
        continue;
      }
      troubles.clear(RECEIVE);
      deliver(messages, requestedAt);
      return messages.size();
    }
    return 0;
  }

  private void deliver(List<Message> messages, long requestedAt) {
    List<Loan> fresh = new ArrayList<>();
    for (Message message : messages) {
      Loan loan =
          demand
              .loans()
              .add(
                  SqsMessages.toMessage(message, queue.name(), queue.fifo()),
                  SqsMessages.receiveCount(message) > 1,
                  new Receipt(message.receiptHandle(), requestedAt));
      if (loan != null) {
        fresh.add(loan);
      }
    }
    if (demand.stopped()) {
      fresh.forEach(Loan::release);
    } else if (!fresh.isEmpty()) {
      intake.accept(fresh);
    }
  }
}
