package dev.backstop.sqs;

import dev.backstop.spi.OngoingFailures;
import dev.backstop.sqs.HeldMessage.Receipt;
import dev.backstop.sqs.SqsQueue.Visibility;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;

/**
 * Keeps held messages invisible, and makes released ones visible. One thread runs it, so that an
 * extension cannot overtake a release.
 */
final class VisibilityKeeper {
  private static final Logger log = LoggerFactory.getLogger(VisibilityKeeper.class);
  private static final String CHANGE = "change the visibility of messages";

  /** SQS refuses a timeout that would end over 12 hours after the receive; this leaves a margin. */
  private static final Duration CEILING = Duration.ofHours(12).minusMinutes(1);

  private final SqsQueue queue;
  private final HeldMessages heldMessages;
  private final OngoingFailures ongoingFailures;
  private final Duration visibility;
  private final Duration callTimeout;
  private final ExecutorService callers;
  private int failures;

  /** Extensions are spread over {@code callers}. */
  VisibilityKeeper(
      SqsQueue queue,
      HeldMessages heldMessages,
      OngoingFailures ongoingFailures,
      Duration visibility,
      ExecutorService callers) {
    this.queue = queue;
    this.heldMessages = heldMessages;
    this.ongoingFailures = ongoingFailures;
    this.visibility = visibility;
    this.callers = callers;
    // A call that hangs must leave time for another before the message reappears.
    this.callTimeout =
        Duration.ofMillis(
            Math.max(1_000, Math.min(visibility.toMillis() / 6, SqsQueue.CALL_TIMEOUT.toMillis())));
  }

  /** The timeout to ask for when a message has been held this long; zero at the ceiling. */
  static int secondsToAsk(Duration visibility, Duration held) {
    return (int) Math.max(0, Math.min(visibility.toSeconds(), CEILING.minus(held).toSeconds()));
  }

  /** Makes the calls that are due, then pauses. */
  void keep() throws InterruptedException {
    AtomicBoolean succeeded = new AtomicBoolean(release());
    List<Callable<Object>> calls = new ArrayList<>();
    for (List<HeldMessage> batch :
        SqsQueue.batches(heldMessages.dueForExtension(System.nanoTime()))) {
      calls.add(
          Executors.callable(
              () -> {
                if (!extend(batch)) {
                  succeeded.set(false);
                }
              }));
    }
    callers.invokeAll(calls);
    failures = succeeded.get() ? 0 : failures + 1;
    if (failures == 0) {
      ongoingFailures.clear(CHANGE);
    }
    RetryPause.sleepAfter(Math.min(failures, 4));
  }

  private boolean release() {
    for (List<HeldMessage> batch : SqsQueue.batches(heldMessages.dueForRelease())) {
      List<Visibility> changes =
          batch.stream().map(held -> new Visibility(held.receipt.handle(), 0)).toList();
      Map<Integer, BatchResultErrorEntry> failed = change(changes);
      if (failed == null) {
        return false;
      }
      List<HeldMessage> done =
          IntStream.range(0, batch.size())
              .filter(i -> !worthRetrying(failed.get(i)))
              .mapToObj(batch::get)
              .toList();
      heldMessages.forget(done);
      if (done.size() < batch.size()) {
        return false;
      }
    }
    return true;
  }

  private boolean extend(List<HeldMessage> due) {
    long now = System.nanoTime();
    List<HeldMessage> batch = new ArrayList<>();
    List<Receipt> receipts = new ArrayList<>();
    List<Visibility> changes = new ArrayList<>();
    for (HeldMessage held : due) {
      Receipt receipt = held.receipt;
      int seconds = secondsToAsk(visibility, Duration.ofNanos(now - receipt.requestedAt()));
      if (seconds == 0) {
        giveUp(held, receipt, "held for 12 hours");
      } else {
        batch.add(held);
        receipts.add(receipt);
        changes.add(new Visibility(receipt.handle(), seconds));
      }
    }
    Map<Integer, BatchResultErrorEntry> failed = batch.isEmpty() ? Map.of() : change(changes);
    if (failed == null) {
      return false;
    }
    for (int i = 0; i < batch.size(); i++) {
      BatchResultErrorEntry error = failed.get(i);
      if (error == null) {
        heldMessages.extended(batch.get(i), receipts.get(i), now, true);
      } else if (!worthRetrying(error)) {
        giveUp(batch.get(i), receipts.get(i), error.code());
      }
    }
    return failed.values().stream().noneMatch(VisibilityKeeper::worthRetrying);
  }

  private void giveUp(HeldMessage held, Receipt receipt, String why) {
    heldMessages.extended(held, receipt, System.nanoTime(), false);
    if (heldMessages.isOut(held)) {
      log.warn(
          "Cannot keep {} invisible ({}). SQS may deliver it again; it is still applied once.",
          held.message().origin(),
          why);
    }
  }

  /** The entries that failed, or null if the whole call did. */
  private @Nullable Map<Integer, BatchResultErrorEntry> change(List<Visibility> changes) {
    try {
      return queue.changeVisibility(changes, callTimeout);
    } catch (RuntimeException e) {
      ongoingFailures.report(CHANGE, queue.describe(e));
      return null;
    }
  }

  private static boolean worthRetrying(@Nullable BatchResultErrorEntry error) {
    return error != null && SqsErrors.passes(error);
  }
}
