package dev.backstop.postgres;

import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Changes how a consumer's or an outbox's stored values are encrypted. Each change is audited,
 * works in short transactions, and can be run again after it was interrupted. Failures are {@link
 * dev.backstop.triage.TriageException}s.
 */
public interface StoredEncryption {
  /**
   * Why {@link #encrypt} would be refused now: a live instance has no cipher, or another current
   * key than this store's.
   */
  Optional<String> obstacle(String consumer);

  /**
   * Encrypts under the cipher's current key what is in clear or under another key, while the
   * consumer runs. From then on, it cannot start without the key.
   *
   * @param progress is told how many rows have been rewritten so far
   */
  Result encrypt(String consumer, String reason, LongConsumer progress);

  /**
   * Puts all that a stopped consumer has stored in clear. If nothing was unreadable, it can then
   * start without a cipher.
   */
  Result decrypt(String consumer, String reason, LongConsumer progress);

  /**
   * Lets a stopped consumer whose key is lost start with another, or with none. Changes no stored
   * value, so those under the lost key stay unreadable.
   */
  void forgetKey(String consumer, String reason);

  /**
   * Counts rows: stored messages, applied edits, steps, timers and published messages.
   *
   * @param unreadable those that were left as they are, because the cipher does not open them
   */
  record Result(long rewritten, long unreadable) {}
}
