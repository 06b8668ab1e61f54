package dev.backstop.testkit;

import dev.backstop.ConsumerHealth;
import dev.backstop.Outbox;
import dev.backstop.OutgoingMessage;
import dev.backstop.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A running {@link Outbox} whose messages are recorded, and whose time a test moves on. */
public final class TestOutbox implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Recordings recordings = new Recordings();
  private final OutboxStandIn store;
  private final Outbox outbox;

  /** {@code start} is given what makes a stand-in of a store, and starts an outbox on that. */
  TestOutbox(Function<UnaryOperator<Store>, Outbox> start, boolean sendsToBrokers) {
    this.store = new OutboxStandIn(sendsToBrokers ? real -> real : recordings::standIn);
    this.outbox = start.apply(store::over);
  }

  /** The outbox, for the code under test. */
  public Outbox outbox() {
    return outbox;
  }

  /**
   * Waits until all that is committed and due has been sent, and gives what a topic or a queue got,
   * in order.
   *
   * @param name the topic's or the queue's name, not a URL
   * @throws IllegalArgumentException if the outbox has no such destination, or really sends to it
   */
  public List<OutgoingMessage> published(String name) {
    awaitSent();
    return recordings.messages(name);
  }

  /**
   * Moves this outbox's time on, and waits until the timers that fall due have been sent. Timers
   * that are set afterwards are compared with the moved time too.
   *
   * @throws IllegalArgumentException if the time is negative
   */
  public void advanceTime(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("Time only moves on, so " + time + " must be positive");
    }
    store.skipTime(time);
    awaitSent();
  }

  /** Stops it before the test ends, for a store that closes sooner. */
  @Override
  public void close() {
    outbox.close();
  }

  private void awaitSent() {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (store.triage().status().stream()
        .anyMatch(it -> it.consumer().equals(outbox.name()) && it.outboxPending() > 0)) {
      ConsumerHealth health = outbox.health();
      if (!health.ready() || System.nanoTime() - deadline > 0) {
        throw new AssertionError(
            "Outbox %s has messages that it does not send. %s".formatted(outbox.name(), health));
      }
      try {
        Thread.sleep(5);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while waiting for the outbox", e);
      }
    }
  }
}
