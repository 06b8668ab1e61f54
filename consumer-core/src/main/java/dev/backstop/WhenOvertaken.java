package dev.backstop;

/** What becomes of a dead letter once a later message of its key has been applied. */
public enum WhenOvertaken {
  /** It is unsafe to redrive until a person accepts the risk. */
  UNSAFE,
  /** It may be redriven: for messages whose order does not change the result. */
  REPLAY,
  /** It is discarded, on the record: for messages that carry the whole state of their key. */
  DISCARD
}
