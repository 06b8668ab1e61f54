package dev.backstop.spi;

/**
 * One message on loan from the broker. The runtime ends the loan at most once, from any thread and
 * in any order; neither way of ending it may block.
 */
public interface Delivery {
  /** The message. */
  RawMessage message();

  /** Whether an earlier holder may have died with it. It is then parked without being decoded. */
  boolean suspect();

  /**
   * Whether it now belongs to someone else. Once true it stays true, and no later message of its
   * key may be delivered before this one is delivered again.
   */
  boolean revoked();

  /** The message is durably done, parked or dead. */
  void acknowledge();

  /** The message has no outcome, and must be delivered again. */
  void release();
}
