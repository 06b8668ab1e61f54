package dev.backstop.spi;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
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
    return this;
  }

  /** How a message came to be finished. Its label is the outcome in its inbox row. */
  enum Finish {
    /** Its handler succeeded. */
    DONE,
    /** It was too old to run. */
    EXPIRED,
    /** Its decoder or its handler did not want it. */
    IGNORED
  }

  /**
   * The message is finished.
   *
   * @param fenced a parked message to check the lease of and delete, noting the dead letters it
   *     overtakes; null where the inbox row alone decides
   */
  record Done(Claim claim, List<Write> writes, Inbound.@Nullable Parked fenced, Finish finish)
      implements Outcome {
    /** The handler succeeded. */
    public Done(Claim claim, List<Write> writes, Inbound.@Nullable Parked fenced) {
      this(claim, writes, fenced, Finish.DONE);
    }

    @Override
    public Claim finalClaim() {
      return claim;
    }
  }

  /**
   * Messages of one key park untried, in this order.
   *
   * @param inboxHashes by origin hash, the identities of those that were decoded
   * @param watched the origin hashes of those that an earlier holder may have died with
   */
  record Held(List<Inbound.Live> messages, Map<UUID, UUID> inboxHashes, Set<UUID> watched)
      implements Outcome {}

  /**
   * The message parks until a time that its handler chose.
   *
   * @param untilMillis as {@link ConsumerStore#nowMillis} counts
   */
  record Deferred(Inbound message, UUID inboxHash, CallsMade calls, long untilMillis)
      implements Outcome {
    @Override
    public Deferred withText(UnaryOperator<String> rewrite) {
      return new Deferred(message, inboxHash, calls.withText(rewrite), untilMillis);
    }
  }

  /** The outcomes of a failed attempt. */
  sealed interface Failed extends Outcome {
    /** The message. */
    Inbound message();

    /** What went wrong. */
    Failure failure();

    /** How many attempts it has spent now; no more than before if it only waited. */
    int attempts();

    /** What the attempt did outside, which may overtake the dead letters ahead of it. */
    CallsMade calls();
  }

  /**
   * The message runs again later.
   *
   * @param inboxHash null if it could not be decoded
   */
  record Retry(
      Inbound message,
      @Nullable UUID inboxHash,
      Failure failure,
      int attempts,
      CallsMade calls,
      Duration after)
      implements Failed {
    @Override
    public Retry withText(UnaryOperator<String> rewrite) {
      return new Retry(
          message, inboxHash, failure.withText(rewrite), attempts, calls.withText(rewrite), after);
    }

    /** The same, after another delay. */
    public Retry withDelay(Duration other) {
      return new Retry(message, inboxHash, failure, attempts, calls, other);
    }
  }

  /**
   * The message becomes a dead letter.
   *
   * @param unlessSettled inbox rows, any of which makes it a duplicate instead
   * @param objection what the consumer's replay rule has against redriving it
   */
  record Dead(
      Inbound message,
      Claim claim,
      List<UUID> unlessSettled,
      Failure failure,
      int attempts,
      CallsMade calls,
      @Nullable String objection,
      List<Write> writes)
      implements Failed {
    @Override
    public Claim finalClaim() {
      return claim;
    }

    @Override
    public Dead withText(UnaryOperator<String> rewrite) {
      return new Dead(
          message,
          claim,
          unlessSettled,
          failure.withText(rewrite),
          attempts,
          calls.withText(rewrite),
          objection == null ? null : rewrite.apply(objection),
          writes);
    }

    /** The same, with writes that commit with it. */
    public Dead withWrites(List<Write> more) {
      return new Dead(message, claim, unlessSettled, failure, attempts, calls, objection, more);
    }
  }

  /**
   * A message that was being reprocessed has failed for good. It was applied once, so it becomes no
   * dead letter. It takes its claim, or a copy would be applied in its place after later messages.
   */
  record Dropped(
      Inbound.Reprocessed message, Claim claim, Failure failure, int attempts, CallsMade calls)
      implements Failed {
    @Override
    public Claim finalClaim() {
      return claim;
    }

    @Override
    public Dropped withText(UnaryOperator<String> rewrite) {
      return new Dropped(message, claim, failure.withText(rewrite), attempts, calls);
    }
  }

  /**
   * A record is not to be reprocessed after all, for the reason that has this label.
   *
   * @param finalClaim what it takes to keep its copies out; null if it needs nothing
   */
  record PassedOver(Inbound.Reprocessed message, String because, @Nullable Claim finalClaim)
      implements Outcome {}

  /** A redriven message is not safe after all, and is a dead letter again without having run. */
  record Skipped(Inbound.Redriven message, @Nullable String objection) implements Outcome {
    @Override
    public Skipped withText(UnaryOperator<String> rewrite) {
      return objection == null ? this : new Skipped(message, rewrite.apply(objection));
    }
  }

  /** A lease ends, and the messages that were settled under it without a fence are deleted. */
  record Released(Lease lease, List<Long> settledIds) implements Outcome {}
}
