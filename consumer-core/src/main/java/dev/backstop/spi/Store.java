package dev.backstop.spi;

/** Where consumers keep their state: a {@code PostgresStore}. */
public interface Store {
  /** Records the consumer's settings and gives one instance of it access to its state. */
  ConsumerStore register(Registration registration);
}
