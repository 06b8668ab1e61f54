package dev.backstop;

import dev.backstop.internal.Lifecycle;
import dev.backstop.internal.common.Settings;
import java.util.Map;

/**
 * Runs a handler against a source, applying each message once. Thread-safe. It starts once; build
 * another to start again.
 */
public final class BackstopConsumer implements AutoCloseable {
  private final Settings<?> settings;
  private final Lifecycle lifecycle;

  BackstopConsumer(Settings<?> settings) {
    this.settings = settings;
    this.lifecycle = new Lifecycle(settings);
  }

  /**
   * Starts to describe a consumer.
   *
   * @param name scopes everything that is stored: a renamed consumer starts with an empty inbox,
   *     and leaves its parked messages and dead letters behind
   */
  public static <T> ConsumerBuilder<T> builder(String name, Decoder<T> decoder) {
    return new ConsumerBuilder<>(name, decoder);
  }

  /** The consumer's name. */
  public String name() {
    return settings.name();
  }

  /**
   * The settings in force that are plain values, defaults included, by the names of the builder's
   * methods. Holds no address and no secret.
   */
  public Map<String, Object> settings() {
    return settings.values();
  }

  /**
   * Checks the store and the broker, starts consuming and returns.
   *
   * @throws BackstopException naming the address, topic, queue or credentials that are wrong
   */
  public BackstopConsumer start() {
    lifecycle.start();
    return this;
  }

  /**
   * Starts, and blocks until the JVM is asked to exit, the thread is interrupted or {@link
   * #close()} is called. Each of these drains first.
   *
   * @throws BackstopException if the consumer cannot start, or stopped by itself
   */
  public void run() {
    lifecycle.run();
  }

  /** How the consumer is doing. Makes no call to the store or the broker. */
  public ConsumerHealth health() {
    return lifecycle.health();
  }

  /**
   * Stops receiving, lets running handlers finish within the drain timeout, checkpoints and hands
   * the rest back to the broker. No attempt is spent. Leaves the store open.
   */
  @Override
  public void close() {
    lifecycle.stop();
  }
}
