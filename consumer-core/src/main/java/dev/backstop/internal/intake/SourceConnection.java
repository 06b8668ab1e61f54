package dev.backstop.internal.intake;

import static java.util.Objects.requireNonNull;

import dev.backstop.ConsumerHealth;
import dev.backstop.internal.common.Service;
import dev.backstop.spi.Intake;
import dev.backstop.spi.Receiver;
import dev.backstop.spi.Source;
import org.jspecify.annotations.Nullable;

/** The consumer's connection to its broker. */
public final class SourceConnection implements Service {
  private final Source source;
  private final Intake intake;
  private volatile @Nullable Receiver receiver;

  /** A connection that will feed this intake. */
  public SourceConnection(Source source, Intake intake) {
    this.source = source;
    this.intake = intake;
  }

  @Override
  public void start() {
    receiver = source.open(intake);
  }

  /** See {@link Receiver#health()}. */
  public ConsumerHealth health() {
    return requireNonNull(receiver).health();
  }

  /** What keeps it from the broker, or null. */
  public @Nullable String trouble() {
    Receiver open = receiver;
    ConsumerHealth health = open == null ? null : open.health();
    return health == null || health.detail().isEmpty() ? null : health.detail();
  }

  /** See {@link Receiver#stop()}. */
  public void stopReceiving() {
    requireNonNull(receiver).stop();
  }

  @Override
  public void stop() {
    requireNonNull(receiver).close();
  }
}
