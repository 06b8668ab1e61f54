package dev.backstop.spi;

import dev.backstop.Outbox;
import java.util.function.UnaryOperator;

/**
 * Publishes for an application through an {@link Outbox} of its own: Spring's outbox bean. It is a
 * class so that the bean need not show applications what only the testkit may call.
 */
public abstract class OutboxHost {
  /** For the bean. */
  protected OutboxHost() {}

  /**
   * Starts its outbox, and publishes through that until the caller closes it.
   *
   * @param standIn gives the store to use in place of the application's
   * @throws IllegalStateException if it is running already
   */
  protected abstract Outbox startForTest(UnaryOperator<Store> standIn);

  /** The testkit's way in. */
  @Internal
  public static final class Tests {
    private Tests() {}

    /** See {@link OutboxHost#startForTest}. */
    public static Outbox start(OutboxHost host, UnaryOperator<Store> standIn) {
      return host.startForTest(standIn);
    }
  }
}
