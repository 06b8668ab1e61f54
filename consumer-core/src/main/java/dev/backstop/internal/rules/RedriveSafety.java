package dev.backstop.internal.rules;

import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;
import dev.backstop.triage.Risk;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** The last checks on a redriven dead letter, made under its key's lease just before it runs. */
public final class RedriveSafety {
  private RedriveSafety() {}

  /** What to commit in place of running the message, if its verdict is no longer safe. */
  static Optional<Outcome.Skipped> skipIfUnsafe(Inbound message) {
    return message instanceof Inbound.Redriven redriven && !redriven.safe()
        ? Optional.of(new Outcome.Skipped(redriven, null))
        : Optional.empty();
  }

  /**
   * What to commit in place of running the message, if the consumer's replay rule objects and no
   * person has accepted that.
   *
   * @param replayRule gives its objection; called only if the answer matters
   */
  public static Optional<Outcome.Skipped> skipIfObjected(
      Inbound message, Supplier<Optional<String>> replayRule) {
    return message instanceof Inbound.Redriven redriven
            && !redriven.acceptedRisks().contains(Risk.RULE)
        ? replayRule.get().map(objection -> new Outcome.Skipped(redriven, objection))
        : Optional.empty();
  }

  /** Whether a person said that it is another message than the one that holds its key. */
  static boolean conflictAccepted(Inbound message) {
    return message instanceof Inbound.Redriven redriven
        && redriven.acceptedRisks().contains(Risk.CONFLICT);
  }

  /** Whether an edit turned it into another message, which would inherit its recorded steps. */
  static boolean editChangedIdentity(Inbound message, UUID storedHash, UUID statedHash) {
    return message instanceof Inbound.Redriven redriven
        && redriven.edited()
        && !storedHash.equals(statedHash)
        && !conflictAccepted(message);
  }
}
