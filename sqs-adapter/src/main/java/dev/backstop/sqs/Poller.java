package dev.backstop.sqs;

import dev.backstop.spi.Intake;
import dev.backstop.spi.OngoingFailures;
import dev.backstop.sqs.HeldMessage.Receipt;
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
  private final ReceiveLimiter limiter;
  private final OngoingFailures ongoingFailures;
  private final Duration waitTime;
  private final Duration visibility;

  Poller(
      SqsQueue queue,
      Intake intake,
      ReceiveLimiter limiter,
      OngoingFailures ongoingFailures,
      Duration waitTime,
      Duration visibility) {
    this.queue = queue;
    this.intake = intake;
    this.limiter = limiter;
    this.ongoingFailures = ongoingFailures;
    this.waitTime = waitTime;
    this.visibility = visibility;
  }

  /** Receives until the source is stopped. */
  void run() throws InterruptedException {
    while (limiter.awaitTurn()) {
      List<Message> received = List.of();
      try {
        received = receive();
      } finally {
        limiter.finished(received.size(), received.stream().mapToLong(SqsMessages::size).sum());
      }
    }
  }

  private List<Message> receive() throws InterruptedException {
    String attemptId = UUID.randomUUID().toString();
    long attemptBegan = System.nanoTime();
    for (int failures = 1; !limiter.stopped(); failures++) {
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
        if (!limiter.stopped()) {
          ongoingFailures.report(RECEIVE, queue.describe(e));
          RetryPause.sleepAfter(failures);
        }
        continue;
      }
      ongoingFailures.clear(RECEIVE);
      deliver(messages, requestedAt);
      return messages;
    }
    return List.of();
  }

  private void deliver(List<Message> messages, long requestedAt) {
    List<HeldMessage> fresh = new ArrayList<>();
    for (Message message : messages) {
      HeldMessage held =
          limiter
              .heldMessages()
              .add(
                  SqsMessages.toMessage(message, queue.name(), queue.fifo()),
                  SqsMessages.receiveCount(message) > 1,
                  new Receipt(message.receiptHandle(), requestedAt));
      if (held != null) {
        fresh.add(held);
      }
    }
    if (limiter.stopped()) {
      fresh.forEach(HeldMessage::release);
    } else if (!fresh.isEmpty()) {
      intake.accept(fresh);
    }
  }
}
