package dev.backstop.spi;

import dev.backstop.ConsumerHealth;

/** A running {@link Source}. All methods are thread-safe. */
public interface Receiver extends AutoCloseable {
  /** Whether it makes progress ({@code live}) and reaches the broker ({@code ready}). No call. */
  ConsumerHealth health();

  /** Stops fetching and returns at once. Deliveries still out are kept alive. */
  void stop();

  /** Flushes acknowledgements, hands back what is unfinished and disconnects, in bounded time. */
  @Override
  void close();
}
