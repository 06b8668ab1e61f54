package dev.backstop.internal.run;

import dev.backstop.internal.effects.CallRules;
import dev.backstop.internal.effects.Caller;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Write;
import java.util.UUID;

/** Where a message's context stands: alone in its attempt, in a batch, or in a replay. */
interface Place {
  /** That of a message which has the attempt to itself. */
  Place ALONE = new Place() {};

  /** That of a message which has the attempt to itself, and may be one that is reprocessed. */
  static Place alone(Inbound message) {
    return message instanceof Inbound.Reprocessed reprocessed
        ? new Reprocessing(reprocessed.publishes())
        : ALONE;
  }

  /** Hears of each statement and message that is queued through the context. */
  default void wrote(Write write) {}

  /** Hears of a message that the handler publishes, and says whether it goes in the outbox. */
  default boolean sendsTo(Destination destination) {
    return true;
  }

  /** Throws if the message may make no call here. */
  default void beforeCall() {}

  /** See {@link Caller#callRules}. */
  default CallRules callRules() {
    return CallRules.LIVE;
  }

  /** See {@link Caller#failureHash}. */
  default UUID failureHash(UUID effectsHash) {
    return effectsHash;
  }

  /** That of a message which is applied once more. */
  record Reprocessing(boolean publishes) implements Place {
    @Override
    public boolean sendsTo(Destination destination) {
      return publishes;
    }

    @Override
    public CallRules callRules() {
      return CallRules.REPROCESSED;
    }
  }
}
