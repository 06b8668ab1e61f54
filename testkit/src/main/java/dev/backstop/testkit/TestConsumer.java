package dev.backstop.testkit;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.ConsumerHealth;
import dev.backstop.Origin;
import dev.backstop.OutgoingMessage;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Store;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Search;
import dev.backstop.triage.Triage;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A running consumer that a test feeds by hand. Thread-safe. */
public final class TestConsumer implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Recordings recordings = new Recordings();
  private final DirectSource source;
  private final Outcomes outcomes = new Outcomes();
  private final TestStore store;
  // A little early, in case the database's clock is behind.
  private final Instant startedAt = Instant.now().minusSeconds(5);
  private Duration skipped = Duration.ZERO;
  private final Triage triage;
  private final BackstopConsumer consumer;

  TestConsumer(ConsumerBuilder<?> builder, Store store, boolean sendsToBrokers) {
    this.source =
        new DirectSource(sendsToBrokers ? UnaryOperator.identity() : recordings::standIn, outcomes);
    this.store = new TestStore(store);
    this.triage = store.triage();
    this.consumer =
        builder
            .source(source)
            .store(this.store)
            .meterRegistry(new SimpleMeterRegistry())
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
    return deliverTogether(List.of(message)).get(0);
  }

  /**
   * Delivers the messages at once and waits for them all, as {@link #deliver(TestMessage)} does for
   * one. A batch handler gets them in one list, as far as its {@code maxSize} allows.
   *
   * @throws IllegalArgumentException if the list has one object twice
   */
  public synchronized List<Handled> deliverTogether(List<TestMessage> messages) {
    List<RawMessage> raw =
        messages.stream().map(message -> message.sentAfterSkipping(skipped)).toList();
    Set<Origin> origins = raw.stream().map(RawMessage::origin).collect(Collectors.toSet());
    if (origins.size() < raw.size()) {
      throw new IllegalArgumentException(
          "The list has one TestMessage twice; make a new one for a copy");
    }
    origins.forEach(outcomes::delivered);
    source.deliver(raw);
    awaitRest(origins);
    return messages.stream().map(this::outcomeOf).toList();
  }

  /**
   * Moves this consumer's time on, and waits for the deferred messages and the timers that fall
   * due. It moves the time of {@code deferUntil}, {@code notBefore} and {@code expireAfter}, and of
   * new test messages, but not the JVM's clock or {@code now()} in SQL.
   */
  public synchronized void advanceTime(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("Time only moves on, but %s is negative".formatted(time));
    }
    Set<Origin> waiting = outcomes.parked();
    skipped = skipped.plus(time);
    store.registered().skipTime(time);
    awaitRest(waiting);
  }

  /**
   * Where a message stands now, such as a deferred one after {@link #advanceTime}.
   *
   * @throws IllegalArgumentException if this consumer was not given it, or is still at work on it
   */
  public synchronized Handled outcomeOf(TestMessage message) {
    Origin origin = message.origin();
    Outcomes.Progress progress = outcomes.of(origin).orElse(null);
    if (progress == null || progress.status() == null) {
      throw new IllegalArgumentException(origin + " has no outcome here; deliver it first");
    }
    Optional<DeadLetter> letter =
        progress.status() != Handled.Status.DEAD
            ? Optional.empty()
            : deadLetters().stream()
                .filter(it -> it.origin().equals(origin))
                .reduce((older, newer) -> newer);
    return new Handled(progress.status(), progress.attempts(), letter);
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
   * Rehearses this consumer's dead letters, and waits for the report. It must be {@code
   * rehearsable}.
   *
   * @throws IllegalStateException if it has no dead letter
   */
  public synchronized Rehearsal rehearse() {
    Rehearsal ordered =
        triage
            .as("test")
            .rehearse(Filter.all().consumer(consumer.name()), Long.MAX_VALUE, "a test")
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "There is no dead letter to rehearse; deliver a message that fails"));
    return triage.rehearsal(awaitEnd(ordered.progress().id()).id());
  }

  /**
   * Applies once more every {@link TestMessage} that is done, with nothing published, and waits for
   * that. The consumer must be {@code reprocessable}.
   *
   * @return its counts; {@link Triage#unprocessed} says why any failed or was skipped
   */
  public synchronized Redrive reprocess() {
    Operator operator = triage.as("test");
    long id =
        operator
            .planReprocess(
                ReprocessRequest.of(consumer.name(), startedAt),
                RedriveOptions.defaults().canary(0))
            .id();
    return awaitEnd(operator.confirm(id, "a test").id());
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

  /** Waits until each is finished or waits for the test, and what they published is sent. */
  private void awaitRest(Set<Origin> origins) {
    Set<Origin> moving = new HashSet<>(origins);
    awaitUntil(
        moving,
        () -> {
          if (source.allAcknowledged()) {
            moving.removeIf(this::isAtRest);
          }
          return moving.isEmpty();
        });
    awaitUntil(origins, () -> status().outboxPending() == 0);
  }

  private Redrive awaitEnd(long replayId) {
    awaitUntil(
        () -> "Replay " + replayId,
        () -> {
          Redrive replay = triage.redrive(replayId);
          return replay.state().ended() && replay.inFlight() == 0;
        });
    return triage.redrive(replayId);
  }

  private boolean isAtRest(Origin origin) {
    Outcomes.Progress progress = outcomes.of(origin).orElseThrow();
    if (!progress.isParked()) {
      return progress.status() != null;
    }
    Optional<ParkedMessage> parked =
        triage.find(consumer.name(), new Search.ByOrigin(origin)).get(0).parked().stream()
            .findFirst();
    return parked.filter(this::waitsForTheTest).isPresent()
        && outcomes.of(origin).orElseThrow().isParked();
  }

  private boolean waitsForTheTest(ParkedMessage message) {
    return switch (message.waitsFor()) {
      case DEFERRAL, DEAD_LETTER -> true;
      case EARLIER_MESSAGE ->
          triage
              .showParked(message.behind().orElseThrow())
              .filter(first -> waitsForTheTest(first.message()))
              .isPresent();
      default -> false;
    };
  }

  private void awaitUntil(Set<Origin> origins, BooleanSupplier condition) {
    awaitUntil(
        () -> origins.stream().findFirst().map(Origin::toString).orElse("A timer"), condition);
  }

  private void awaitUntil(Supplier<String> what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      ConsumerHealth health = consumer.health();
      if (!health.live() || System.nanoTime() - deadline > 0) {
        throw new AssertionError(
            "%s has no outcome. It may be waiting for a breaker, a rate limit or a destination. %s"
                .formatted(what.get(), health));
      }
      try {
        Thread.sleep(5);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while waiting for an outcome", e);
      }
    }
  }
}
