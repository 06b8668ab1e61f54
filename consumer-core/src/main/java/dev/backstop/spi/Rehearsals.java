package dev.backstop.spi;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the carrier of a rehearsal asks of the store. See {@link Replays}. */
public interface Rehearsals {
  /** The next dead letters, key by key. Only a key that fills a page alone is cut. */
  Page next(long id);

  /**
   * Opens a transaction that can only roll back.
   *
   * @see ConsumerStore#begin
   */
  RehearsalTransaction begin(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException;

  /**
   * Records the results of the next dead letters, in their order. Those that passed no longer need
   * a fix. The last result finishes the rehearsal, and starts the redrive of an automatic one.
   */
  boolean record(long id, List<Rehearsed> results);

  /**
   * Dead letters to rehearse.
   *
   * @param continuesKey whether the first has earlier ones of its key on the page before
   */
  record Page(List<Letter> letters, boolean continuesKey) {}

  /**
   * One of them.
   *
   * @param message as a redrive would read it, but under no lease; null if it has an obstacle
   * @param obstacle why it must not run, as a clause; otherwise null
   */
  record Letter(
      long id, UUID keyHash, Inbound.@Nullable Redriven message, @Nullable String obstacle) {}
}
