package dev.backstop.internal.rules;

/** How a message's turn ended. */
public enum Ending {
  /** Its writes are committed. */
  DONE,
  /** It was too old to run. */
  EXPIRED,
  /** Its decoder or its handler did not want it, or a reprocess has passed it over. */
  IGNORED,
  /** A copy of it is done or discarded. */
  DUPLICATE,
  /** A copy of it is a dead letter. */
  DUPLICATE_OF_DEAD,
  /** It is a dead letter. */
  DEAD,
  /** It was redriven, and is a dead letter again without having run. */
  SKIPPED,
  /** It was being reprocessed, and has failed for good. */
  DROPPED,
  /** It is parked, to run later. */
  PARKED,
  /** It has no outcome: the consumer is stopping, or the message is someone else's now. */
  ABANDONED;

  /** Whether it is over, and leaves nothing on its key. */
  public boolean settled() {
    return this == DONE
        || this == EXPIRED
        || this == IGNORED
        || this == DUPLICATE
        || this == DROPPED;
  }

  /** Whether it is over, and its key may have a dead letter for it. */
  public boolean leavesDeadLetter() {
    return this == DUPLICATE_OF_DEAD || this == DEAD || this == SKIPPED;
  }
}
