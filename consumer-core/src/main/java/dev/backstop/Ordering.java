package dev.backstop;

/** How messages that share an ordering key wait for each other. Keyless messages never wait. */
public enum Ordering {
  /** Any order. The only choice on standard SQS queues. */
  NONE,
  /** A key waits through its message's retries, and moves on past a dead letter. */
  KEY,
  /** A key also waits for its dead letter to be redriven or discarded. */
  KEY_BLOCKING
}
