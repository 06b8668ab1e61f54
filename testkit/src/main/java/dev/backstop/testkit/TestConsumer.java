package dev.backstop.testkit;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.ConsumerHealth;
import dev.backstop.Ordering;
import dev.backstop.OutgoingMessage;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Store;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Triage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** A running consumer that a test feeds by hand, one message at a time. Thread-safe. */
public final class TestConsumer implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Recordings recordings = new Recordings();
  private final DirectSource source;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Triage triage;
  private final BackstopConsumer consumer;

  TestConsumer(ConsumerBuilder<?> builder, Store store, boolean sendsToBrokers) {
    this.source = new DirectSource(sendsToBrokers ? UnaryOperator.identity() : recordings::standIn);
    this.triage = store.triage();
    this.consumer =
        builder
            .source(source)
            .store(new WithoutBackoff(store))
            .meterRegistry(meters)
            .breakerWindow(0)
            .build()
            .start();
  }

  /** Delivers a new message with this text as its payload. */
  public Handled deliver(String payload) {
    return deliver(TestMessage.of(payload));
  }

  /**
   * Delivers a message, and waits through its retries, which skip their backoff. To deliver the
   * same object again is a redelivery by the broker.
   *
   * @throws AssertionError if it has no outcome after two minutes
   */
  public synchronized Handled deliver(TestMessage message) {
    // With one message under way, whatever the consumer counts is about that message.
    Counts before = counts();
    boolean blocking = status().ordering() == Ordering.KEY_BLOCKING;
    source.deliver(message.raw());
    awaitUntil(message, () -> counts().since(before).ended(blocking));
    Counts counted = counts().since(before);
    awaitUntil(message, () -> status().outboxPending() == 0);
    if (counted.dead() > 0) {
      Optional<DeadLetter> letter =
          deadLetters().stream()
              .filter(it -> it.origin().equals(message.raw().origin()))
              .reduce((older, newer) -> newer);
      return new Handled(Handled.Status.DEAD, counted.retries() + 1, letter);
    }
    Handled.Status status =
        counted.done() > 0
            ? Handled.Status.DONE
            : counted.duplicates() > 0 ? Handled.Status.DUPLICATE : Handled.Status.HELD;
    return new Handled(status, counted.retries() + counted.done(), Optional.empty());
  }

  /**
   * Delivers a message and then a copy with another origin, as from a producer that sent twice.
   * Only an idempotency key makes the copy a duplicate.
   */
  public synchronized List<Handled> deliverTwice(TestMessage message) {
    return List.of(deliver(message), deliver(message.sentAgain()));
  }

  /**
   * Delivers each dead letter in an export, whatever its verdict was, as the broker first did.
   *
   * @throws IllegalArgumentException if the file is empty or is not an export; nothing is delivered
   */
  public synchronized List<Handled> replay(Path export) {
    return ExportFile.read(export).stream().map(raw -> deliver(new TestMessage(raw))).toList();
  }

  /**
   * What committed messages have published to a topic or a queue, in order. Copies of dead letters
   * count as published.
   *
   * @param name the topic's or the queue's name, not a URL
   * @throws IllegalArgumentException if the consumer has no such destination, or really sends to it
   */
  public List<OutgoingMessage> published(String name) {
    return recordings.messages(name);
  }

  /** This consumer's dead letters, the oldest first. */
  public List<DeadLetter> deadLetters() {
    List<DeadLetter> letters = new ArrayList<>();
    triage.forEach(Filter.all().consumer(consumer.name()), letters::add);
    return letters;
  }

  /** The store's triage API, for a dead letter's stack trace, history and payload. */
  public Triage triage() {
    return triage;
  }

  /** Stops it before the test ends, for a store that closes sooner. */
  @Override
  public void close() {
    consumer.close();
  }

  private ConsumerStatus status() {
    return triage.status().stream()
        .filter(it -> it.consumer().equals(consumer.name()))
        .findFirst()
        .orElseThrow();
  }

  private void awaitUntil(TestMessage message, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      ConsumerHealth health = consumer.health();
      if (!health.live() || System.nanoTime() - deadline > 0) {
        throw new AssertionError(
            "%s has no outcome. It may be waiting for a breaker, a rate limit or a destination. %s"
                .formatted(message.raw().origin(), health));
      }
      try {
        Thread.sleep(5);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while waiting for an outcome", e);
      }
    }
  }

  private Counts counts() {
    return new Counts(
        count("done"), count("duplicate"), count("dead"), count("held"), count("retry"));
  }

  private int count(String outcome) {
    return (int) meters.get("backstop.messages").tag("outcome", outcome).counter().count();
  }

  private record Counts(int done, int duplicates, int dead, int held, int retries) {
    Counts since(Counts then) {
      return new Counts(
          done - then.done,
          duplicates - then.duplicates,
          dead - then.dead,
          held - then.held,
          retries - then.retries);
    }

    /** Unless a dead letter blocks its key, a held message is only passing through. */
    boolean ended(boolean blocking) {
      return done + duplicates + dead > 0 || (blocking && held > 0);
    }
  }

  private record WithoutBackoff(Store store) implements Store {
    @Override
    public ConsumerStore register(Registration registration) {
      return store.register(registration);
    }

    @Override
    public Triage triage() {
      return store.triage();
    }

    @Override
    public Duration backoff(Duration planned) {
      return Duration.ZERO;
    }
  }
}
