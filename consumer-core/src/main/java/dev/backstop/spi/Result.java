package dev.backstop.spi;

/** What the store made of an {@link Outcome}. */
public enum Result {
  /** It is durable. */
  RECORDED,
  /** A twin was done or discarded first. */
  DUPLICATE,
  /** A twin was dead-lettered first. */
  DUPLICATE_OF_DEAD,
  /** Another payload holds the inbox row. Nothing was written. */
  CONFLICT,
  /** The lease has passed to someone else. Nothing was written. */
  LEASE_LOST
}
