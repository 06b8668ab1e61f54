package dev.backstop.spi;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One instance's access to its consumer's state. Thread-safe. Every call ends in bounded time, and
 * may throw {@link StoreUnavailableException} or {@link StoreBusyException}.
 */
public interface ConsumerStore {
  /** The consumer's hashes. They derive from its first name, so a rename changes no identity. */
  Hashes hashes();

  /** Looks up, in one snapshot, the inbox rows, the reservations and the key rows of these. */
  Lookup lookUp(Collection<UUID> inboxHashes, Collection<UUID> keyHashes);

  /**
   * Checks a handler's statement and copies its arguments.
   *
   * @throws IllegalArgumentException if it could not share a transaction with other messages
   */
  Write write(String sql, @Nullable Object[] args);

  /**
   * Makes the outcomes durable in one transaction, unless their writes would hold the others up.
   * Safe to repeat after any failure. No two outcomes may claim one inbox hash.
   *
   * @throws WriteFailedException if a handler's write failed
   */
  GroupResult commitGroup(List<Outcome> group, GroupTry how);

  /**
   * Makes one outcome durable. It waits longer for locks than a group does, and its writes may take
   * as long as a handler. Safe to repeat after any failure.
   *
   * @throws WriteFailedException if a handler's write failed
   */
  Result commitAlone(Outcome outcome);

  /**
   * Opens a handler's own transaction.
   *
   * @param opener who opens and commits it; null for the store itself
   * @throws StoreBusyException if no connection came free within {@code patience}
   */
  HandlerTransaction begin(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException;

  /**
   * Like {@link #begin}, for a batch. Its queued writes go out together, so a failure names none.
   */
  HandlerTransaction beginBatch(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException;

  /**
   * Like {@link #begin}, for several messages' handlers in turn.
   *
   * @throws OwnTransactionException if the database has code that no two of them could share
   */
  SharedTransaction beginShared(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException;

  /**
   * The database's time in milliseconds since 1970, as of the last heartbeat and since. No call.
   */
  long nowMillis();

  /**
   * For the testkit: moves that time on, and brings the consumer's deferrals and timers forward.
   */
  void skipTime(Duration time);

  /** The parked messages. */
  Leases leases();

  /** The record of at-most-once steps. */
  Journal journal();

  /** The rate limits that it shares with all instances and consumers. */
  RateLimits rateLimits();

  /** The messages to publish. */
  OutboxStore outbox();

  /** Rehearsals, reconciliations and reprocessing. */
  Replays replays();

  /** The periodic work. */
  Upkeep upkeep();

  /**
   * What {@link #lookUp} found.
   *
   * @param heldKeys the keys that have a key row, and so a parked or dead message
   */
  record Lookup(
      Map<UUID, InboxRow> inbox, Map<UUID, Reservation> reservations, Set<UUID> heldKeys) {}
}
