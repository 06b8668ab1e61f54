package dev.backstop.spi;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shares a consumer's parked messages among its instances. */
public interface Leases {
  /**
   * Leases the keys that have been due longest, among those from this instance's sources, and reads
   * their first messages. Taking over an expired lease makes the messages that were read under it
   * watched, and strikes those that were marked as started.
   */
  Batch acquire(int maxKeys, int maxMessages, long maxBytes);

  /** Extends those of the leases that are still held. */
  void renew(Collection<Lease> leases);

  /** Records that the message is about to start. False if the lease is lost. */
  boolean markStarted(Inbound.Parked message);

  /** Takes back the strikes given for a lost lease: its holder is alive. */
  void retractStrikes(Lease lease);

  /**
   * Leased keys.
   *
   * @param nextDue how long until another key is due; null if none is within seconds
   */
  record Batch(List<LeasedKey> keys, @Nullable Duration nextDue) {}

  /**
   * One key's messages that may run now, in order; possibly none.
   *
   * @param hasDeadLetters whether applying one of them might overtake a dead letter
   * @param blocking whether a new dead letter holds the rest back, as any live instance may ask
   */
  record LeasedKey(
      Lease lease, List<Inbound.Parked> messages, boolean hasDeadLetters, boolean blocking) {}
}
