package dev.backstop.internal.run;

import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.rules.CrashSuspects;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Leases;

/** What stands between a parked message that has got a thread and the start of its attempt. */
public record ParkedStart(Leases leases, StoreHealth storeHealth, Pauses pauses) {
  /**
   * Whether the message is to go back to the store. An operator who has paused the consumer may be
   * about to confirm a redrive, which only a new lease would notice.
   */
  boolean yieldsToPause(Inbound message) {
    return message instanceof Inbound.Parked && pauses.pausedWhole();
  }

  /** Tells the store if the message is watched. False if it must not start. */
  boolean mark(Inbound message) {
    return !(message instanceof Inbound.Parked parked && CrashSuspects.isWatched(parked))
        || storeHealth.ask(() -> leases.markStarted(parked)).orElse(false);
  }
}
