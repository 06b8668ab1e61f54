package dev.backstop.spi;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a running instance does from time to time. */
public interface Upkeep {
  /**
   * Says that this instance is alive. From the first heartbeat until it leaves or falls silent, its
   * {@link Registration} counts toward the consumer's settings.
   *
   * @param pausedBecause why it is not taking messages, or null
   * @param slowedBecause why it is slower than it could be
   */
  Notices heartbeat(@Nullable String pausedBecause, List<String> slowedBecause);

  /**
   * Pauses the intake of every instance that has this one's version, until an operator resumes it
   * or only other versions run.
   */
  void pauseByDeadLetterShare(String reason);

  /** Says that this instance has stopped. */
  void leave();

  /** Counts the consumer's stored messages. */
  Depth depth();

  /** Deletes one small batch of what is past the retention. True if more may be left. */
  boolean prune();

  /**
   * Terminates Backstop transactions that have outlived their limit: their process is stopped or
   * cut off, and its locks would be held for ever.
   *
   * @return whether there is, or just was, one old enough to have caused a lock timeout
   */
  boolean terminateStopped();

  /**
   * Does {@link #terminateStopped}, and looks at what holds vacuum back. Call it each second: of
   * the consumers that share a store, only one then makes the call.
   */
  void watchServer();

  /** What has kept vacuum from cleaning up for a few seconds, as last seen. Makes no call. */
  Optional<BlockedVacuum> blockedVacuum();

  /** What has lately had to wait because it does not decrypt, in words. Makes no call. */
  Optional<String> cannotDecrypt();

  /** Why this instance stores in clear although it has a cipher, in words. Makes no call. */
  Optional<String> notEncrypting();

  /**
   * Takes one step of the consumer's confirmed redrives, and discards what its settings say to.
   * Call it from one thread.
   *
   * @param maxInFlight how many messages its redrives may have parked at once, over all instances
   */
  Advance advanceRedrives(int maxInFlight);

  /** The store's connection pool. Makes no call. */
  Pool pool();

  /**
   * A consumer's stored messages, over all its instances.
   *
   * @param deferred how many of the parked ones wait for a time that a handler chose, or behind one
   * @param deadLetters by the label of the verdict
   * @param oldestParked leaving out the time for which a message or its key was deferred
   */
  record Depth(
      long parked,
      long deferred,
      long heldKeys,
      Map<String, Long> deadLetters,
      Duration oldestParked,
      Duration oldestDeadLetter) {}

  /**
   * A step of the redrives.
   *
   * @param parked whether it made messages due
   * @param next when to take another
   * @param holding the redrives that later messages of their keys were waiting for just now
   */
  record Advance(boolean parked, Duration next, List<Long> holding) {}

  /**
   * What an instance learns from its heartbeat.
   *
   * @param anyIdentifiesByOrigin whether an instance without an idempotency key may still run
   * @param hasWork whether a replay is under way, or a parked message is due before the next beat
   * @param hasReplay whether one of {@link Replays} needs a carrier, or has one
   */
  record Notices(
      StoredPauses pauses, boolean anyIdentifiesByOrigin, boolean hasWork, boolean hasReplay) {
    /** Notices with no work. */
    public Notices(StoredPauses pauses, boolean anyIdentifiesByOrigin) {
      this(pauses, anyIdentifiesByOrigin, false, false);
    }
  }

  /**
   * Something that keeps dead rows from being removed.
   *
   * @param holder what it is, in words for an operator
   * @param lasted for how long it has been seen
   * @param deadRows about how many there are in the tables that queue messages
   */
  record BlockedVacuum(String holder, Duration lasted, long deadRows) {}

  /**
   * The reason for each pause that the store holds for an instance, or null.
   *
   * @param whole an operator's, of all work
   * @param intake an operator's, of the broker's messages only
   * @param superseded whether its version has reached that share, and a newer one runs
   * @param forReprocess whether a reprocess needs a moment without new messages, to end
   */
  record StoredPauses(
      @Nullable String whole,
      @Nullable String intake,
      @Nullable String byDeadLetterShare,
      boolean superseded,
      boolean forReprocess) {
    /** No pause. */
    public static final StoredPauses NONE = new StoredPauses(null, null, null, false, false);
  }

  /**
   * Connections in use, and how many there may be.
   *
   * @param busy whether a call has lately had to wait long for one
   */
  record Pool(int active, int max, boolean busy) {}
}
