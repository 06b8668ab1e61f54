package dev.backstop.sqs;

import dev.backstop.BackstopException;
import dev.backstop.ConsumerHealth;
import dev.backstop.spi.Intake;
import dev.backstop.spi.OngoingFailures;
import dev.backstop.spi.Receiver;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** A running {@link SqsSource}: starts and ends its threads, and reports on them. */
final class SqsReceiver implements Receiver {
  private static final Logger log = LoggerFactory.getLogger(SqsReceiver.class);
  private static final int DELETERS = 6;
  private static final int EXTENDERS = 4;
  private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(5);

  private interface Work {
    void run() throws InterruptedException;
  }

  private final Intake intake;
  private final Duration waitTime;
  private final ReceiveLimiter limiter;
  private final HeldMessages heldMessages;
  private final OngoingFailures ongoingFailures;
  private final QueueGauges gauges;
  private final ExecutorService threads;
  private final ExecutorService extenders;
  private final CountDownLatch pollers = new CountDownLatch(ReceiveLimiter.MAX_RECEIVES);
  private volatile @Nullable String failure;

  static SqsReceiver open(
      SqsQueue queue,
      Map<QueueAttributeName, String> attributes,
      Intake intake,
      Duration waitTime,
      Duration visibility) {
    warnOfRedrivePolicy(queue, attributes.get(QueueAttributeName.REDRIVE_POLICY));
    SqsReceiver receiver = new SqsReceiver(queue, intake, waitTime, visibility, attributes);
    receiver.start(queue, visibility);
    return receiver;
  }

  private SqsReceiver(
      SqsQueue queue,
      Intake intake,
      Duration waitTime,
      Duration visibility,
      Map<QueueAttributeName, String> attributes) {
    this.intake = intake;
    this.waitTime = waitTime;
    limiter = new ReceiveLimiter(intake, visibility);
    heldMessages = limiter.heldMessages();
    ongoingFailures = new OngoingFailures(SqsReceiver.class, intake.consumer());
    gauges = new QueueGauges(queue, intake, heldMessages, ongoingFailures, attributes);
    AtomicInteger number = new AtomicInteger();
    ThreadFactory factory =
        task -> {
          Thread thread =
              new Thread(
                  task, "backstop-" + intake.consumer() + "-sqs-" + number.incrementAndGet());
          thread.setDaemon(true);
          return thread;
        };
    // Neither pool has a thread until start() gives it work.
    threads = Executors.newCachedThreadPool(factory);
    extenders = Executors.newFixedThreadPool(EXTENDERS, factory);
  }

  private static void warnOfRedrivePolicy(SqsQueue queue, @Nullable String policy) {
    if (policy != null && !policy.isBlank()) {
      log.warn(
          "Queue {} has the RedrivePolicy {}. Restarts and crashes count toward its"
              + " maxReceiveCount, and a message that SQS moves away leaves its group's order and"
              + " is no dead letter of Backstop's until you import it. Remove the policy, or set"
              + " maxReceiveCount to 100 or more.",
          queue.name(),
          policy);
    }
  }

  private void start(SqsQueue queue, Duration visibility) {
    intake.onRoom(limiter::reconsider);
    repeat(gauges::refresh);
    repeat(new VisibilityKeeper(queue, heldMessages, ongoingFailures, visibility, extenders)::keep);
    Deleter deleter = new Deleter(queue, heldMessages, ongoingFailures);
    for (int i = 0; i < DELETERS; i++) {
      repeat(deleter::deleteNext);
    }
    Poller poller = new Poller(queue, intake, limiter, ongoingFailures, waitTime, visibility);
    for (int i = 0; i < ReceiveLimiter.MAX_RECEIVES; i++) {
      spawn(
          () -> {
            try {
              poller.run();
            } finally {
              pollers.countDown();
            }
          });
    }
  }

  private void repeat(Work step) {
    spawn(
        () -> {
          while (!threads.isShutdown()) {
            step.run();
          }
        });
  }

  private void spawn(Work work) {
    threads.execute(
        () -> {
          try {
            work.run();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          } catch (RuntimeException | Error e) {
            if (!threads.isShutdown()) {
              failure = "cannot go on reading from SQS: " + e;
              intake.fail(
                  new BackstopException("Consumer " + intake.consumer() + " " + failure, e));
            }
          }
        });
  }

  @Override
  public ConsumerHealth health() {
    String fatal = failure;
    if (fatal != null) {
      return new ConsumerHealth(false, false, fatal);
    }
    String detail = ongoingFailures.describe();
    return new ConsumerHealth(true, detail.isEmpty(), detail);
  }

  @Override
  public void stop() {
    limiter.stop();
  }

  @Override
  public void close() {
    if (threads.isShutdown()) {
      return;
    }
    stop();
    try {
      // SQS may answer a poll that we abandon, and those messages would stay invisible.
      boolean unused = pollers.await(waitTime.plusSeconds(2).toMillis(), TimeUnit.MILLISECONDS);
      heldMessages.close();
      long deadline = System.nanoTime() + FLUSH_TIMEOUT.toNanos();
      while (heldMessages.heldCount() > 0 && System.nanoTime() - deadline < 0) {
        Thread.sleep(2);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (heldMessages.heldCount() > 0) {
      log.warn(
          "Consumer {} could not delete or release {} messages. SQS delivers them again after the"
              + " visibility timeout, and those that are done are skipped.",
          intake.consumer(),
          heldMessages.heldCount());
    }
    threads.shutdownNow();
    extenders.shutdownNow();
    gauges.close();
  }
}
