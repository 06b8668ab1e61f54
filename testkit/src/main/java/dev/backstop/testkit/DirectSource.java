package dev.backstop.testkit;

import dev.backstop.ConsumerHealth;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Intake;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Source;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stands where the broker would, and hands over what a test gives it. */
final class DirectSource implements Source, Receiver {
  private final UnaryOperator<Destination> standIns;
  private volatile @Nullable Intake intake;

  DirectSource(UnaryOperator<Destination> standIns) {
    this.standIns = standIns;
  }

  void deliver(RawMessage message) {
    Intake open = intake;
    if (open == null) {
      throw new IllegalStateException("The consumer has stopped; start one in each test");
    }
    open.accept(List.of(new Direct(message)));
  }

  @Override
  public boolean ordered() {
    return true;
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

  private record Direct(RawMessage message) implements Delivery {
    @Override
    public boolean suspect() {
      return false;
    }

    @Override
    public boolean revoked() {
      return false;
    }

    @Override
    public void acknowledge() {}

    @Override
    public void release() {}
  }
}
