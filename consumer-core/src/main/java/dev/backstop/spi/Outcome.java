package dev.backstop.spi;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A change of state that the runtime asks the store to make durable. */
public sealed interface Outcome {
  /** The inbox row it needs, if it is final. */
  default @Nullable Claim finalClaim() {
    return null;
  }

  /** What commits with it, if it is recorded. */
  default List<Write> writes() {
    return List.of();
  }

  /** The same, with whatever it says in words rewritten. */
  default Outcome withText(UnaryOperator<String> rewrite) {
    if (this instanceof Retry retry) {
      return new Retry(
          retry.subject(),
          retry.claim(),
          retry.failure().withText(rewrite),
          retry.attempts(),
          retry.after());
    } else if (this instanceof Dead dead) {
      String objection = dead.objection();
      return new Dead(
          dead.subject(),
          dead.claim(),
          dead.failure().withText(rewrite),
          dead.attempts(),
          objection == null ? null : rewrite.apply(objection),
          dead.writes());
    } else if (this instanceof Skipped skipped && skipped.objection() != null) {
      return new Skipped(skipped.subject(), rewrite.apply(skipped.objection()));
    }
    return this;
  }

  /**
   * The handler succeeded.
   *
   * @param fenced a parked message to check the lease of and delete, noting the dead letters it
   *     overtakes; null where the inbox row alone decides
   */
  record Done(Claim claim, List<Write> writes, Subject.@Nullable Parked fenced) implements Outcome {
    @Override
    public Claim finalClaim() {
      return claim;
    }
  }

  /** Messages of one key park untried, in this order. */
  record Held(List<Subject.Live> messages) implements Outcome {}

  /**
   * The message runs again later.
   *
   * @param claim null if it could not be decoded
   * @param attempts how many it has spent now; no more than before if it only waits
   */
  record Retry(
      Subject subject, @Nullable Claim claim, Failure failure, int attempts, Duration after)
      implements Outcome {}

  /**
   * The message becomes a dead letter.
   *
   * @param objection what the consumer's replay rule has against redriving it
   */
  record Dead(
      Subject subject,
      Claim claim,
      Failure failure,
      int attempts,
      @Nullable String objection,
      List<Write> writes)
      implements Outcome {
    @Override
    public Claim finalClaim() {
      return claim;
    }
  }

  /** A redriven message is not safe after all, and is a dead letter again without having run. */
  record Skipped(Subject.Parked subject, @Nullable String objection) implements Outcome {}

  /** A lease ends, and the messages that were settled under it without a fence are deleted. */
  record Released(Lease lease, List<Long> settledIds) implements Outcome {}
}
