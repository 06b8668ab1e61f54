package dev.backstop.settings;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.MessageHandler;
import dev.backstop.spi.Destination;
import java.util.Optional;
import java.util.function.Function;

/**
 * A handler that also supplies the settings that are code. A plain {@link MessageHandler} does for
 * one that has none. Each method here is called once, before the consumer starts.
 *
 * @param <T> the decoded payload
 */
public interface ConfigurableHandler<T> extends MessageHandler<T> {
  /**
   * Sets the idempotency key, classification rules and the like. A setting that the YAML file or
   * Spring's properties also give is taken from there.
   */
  default void configure(ConsumerBuilder<T> consumer) {}

  /**
   * How to decode payloads. When empty, {@code T} decides: {@code byte[]} as it is, {@code String}
   * as UTF-8, any other class as JSON.
   */
  default Optional<Decoder<T>> decoder() {
    return Optional.empty();
  }

  /**
   * Lets the handler look up and keep the destinations that it publishes to.
   *
   * @param destinations by their names under {@code publishes-to}; an unknown name stops the start
   */
  default void useDestinations(Function<String, Destination> destinations) {}
}
