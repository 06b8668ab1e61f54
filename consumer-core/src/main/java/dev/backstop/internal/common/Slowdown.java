package dev.backstop.internal.common;

import java.util.List;

/** A reason for a consumer to be slowed or stopped. Its label is a metric's tag, and so is API. */
public enum Slowdown {
  /** The store cannot be used. */
  STORE_DOWN,
  /** An operator has paused the consumer. */
  PAUSED,
  /** An operator has paused its intake. */
  INTAKE_PAUSED,
  /** Too large a share of its messages became dead letters. */
  DEAD_LETTER_SHARE,
  /** It has stored as many messages as it may. */
  STORE_FULL,
  /** The broker cannot be used. */
  BROKER_DOWN,
  /** Calls wait long for a connection to the store. */
  POOL_BUSY,
  /** Someone's open transaction lets dead rows pile up in the store. */
  VACUUM_BLOCKED,
  /** A stored value does not open with this instance's keys, so its message waits. */
  CANNOT_DECRYPT,
  /** It has a cipher, but stores in clear while another instance has none. */
  NOT_ENCRYPTING,
  /** The consumer's breaker is open. */
  BREAKER_OPEN,
  /** A dependency's breaker is open. */
  DEPENDENCY_DOWN,
  /** Groups commit one at a time, because they have waited for row locks. */
  TAKING_TURNS,
  /** Queued writes are slow. */
  SLOW_WRITES,
  /** Messages or their writes fill the memory that they may have. */
  MEMORY,
  /** Crash suspects are being run. */
  CRASH_SUSPECTS,
  /** A redrive, or an automatic rehearsal, holds back later messages of its keys. */
  REDRIVE,
  /** A reprocess has stopped the fetching for a moment. */
  REPROCESS;

  /** The reasons for which no message is taken from the broker, the weightiest first. */
  static final List<Slowdown> PAUSES =
      List.of(STORE_DOWN, PAUSED, INTAKE_PAUSED, DEAD_LETTER_SHARE, STORE_FULL);
}
