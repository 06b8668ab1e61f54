package dev.backstop.testkit;

import dev.backstop.ConsumerHealth;
import dev.backstop.Origin;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Destination;
import dev.backstop.spi.HandFedSource;
import dev.backstop.spi.Intake;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Rereader;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stands where the broker would, and hands over what a test gives it. */
final class DirectSource implements HandFedSource, Receiver {
  private final UnaryOperator<Destination> standIns;
  private final Outcomes outcomes;
  private final AtomicInteger unacknowledged = new AtomicInteger();
  private final DeliveredMessages delivered = new DeliveredMessages();
  private volatile @Nullable Intake intake;

  DirectSource(UnaryOperator<Destination> standIns, Outcomes outcomes) {
    this.outcomes = outcomes;
    this.standIns = standIns;
  }

  void deliver(List<RawMessage> messages) {
    Intake open = intake;
    if (open == null) {
      throw new IllegalStateException("The consumer has stopped; start one in each test");
    }
    unacknowledged.addAndGet(messages.size());
    messages.forEach(delivered::add);
    open.accept(messages.stream().map(message -> new Direct(message, unacknowledged)).toList());
  }

  boolean allAcknowledged() {
    return unacknowledged.get() == 0;
  }

  @Override
  public void counted(Origin origin, String outcome) {
    outcomes.add(origin, outcome);
  }

  @Override
  public boolean ordered() {
    return true;
  }

  @Override
  public boolean rereads() {
    return true;
  }

  @Override
  public Rereader reread(String consumer) {
    return delivered;
  }

  @Override
  public Destination standIn(Destination destination) {
    return standIns.apply(destination);
  }

  @Override
  public Receiver open(Intake intake) {
    this.intake = intake;
    return this;
  }

  @Override
  public ConsumerHealth health() {
    return new ConsumerHealth(true, true, "");
  }

  @Override
  public void stop() {
    intake = null;
  }

  @Override
  public void close() {
    stop();
  }

  private record Direct(RawMessage message, AtomicInteger unacknowledged) implements Delivery {
    @Override
    public boolean suspect() {
      return false;
    }

    @Override
    public boolean revoked() {
      return false;
    }

    @Override
    public void acknowledge() {
      unacknowledged.decrementAndGet();
    }

    @Override
    public void release() {}
  }
}
