package dev.backstop.internal.rules;

import dev.backstop.FailureKind;
import dev.backstop.Ordering;
import dev.backstop.Origin;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.RawMessage;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Messages in each state that the rules tell apart. */
final class Examples {
  static final Hashes HASHES = new Hashes("ledger");
  static final Lease LEASE = new Lease(new UUID(0, 1), new UUID(0, 2));
  static final Claim CLAIM = claim("p1", 10);
  static final Admission.Ready READY = new Admission.Ready(CLAIM, CLAIM.hash(), true);

  private Examples() {}

  static Claim claim(String idempotencyKey, long digest) {
    return new Claim(HASHES.idempotencyKey(idempotencyKey), Digests.of(digest));
  }

  static Inbound.Live live(long offset) {
    return HASHES.live(
        new RawMessage(
            Origin.kafka("payments", 0, offset), new byte[] {'a'}, new byte[0], List.of(), 0, null),
        Ordering.KEY);
  }

  static Inbound.History history(int attempts, int strikes) {
    return new Inbound.History(attempts, Duration.ZERO, false, strikes, null, null, false);
  }

  static Inbound.Retried retried(long id, Inbound.History history) {
    return new Inbound.Retried(LEASE, id, live(id).message(), live(id).originHash(), history);
  }

  /** A dead letter that spent three attempts and has spent {@code attempts} by now. */
  static Inbound.Redriven redriven(UUID ownRow, int attempts, boolean safe, Risk... accepted) {
    return new Inbound.Redriven(
        LEASE,
        1,
        live(1).message(),
        live(1).originHash(),
        new Inbound.History(attempts, Duration.ZERO, false, 0, ownRow, null, false),
        7,
        ownRow,
        null,
        safe,
        3,
        false,
        Set.of(accepted));
  }

  static FailedAttempt failure(FailureKind kind, Blame blame) {
    return new FailedAttempt(
        new Failure(kind, "cause", "summary", "reason", ""), blame, null, CallsMade.NONE);
  }

  /** A decision in a word or two, such as {@code Commit Done fenced} or {@code End DUPLICATE}. */
  static String describe(Next next) {
    String name = next.getClass().getSimpleName();
    if (next instanceof Next.Commit commit) {
      boolean fenced = commit.outcome() instanceof Outcome.Done done && done.fenced() != null;
      return name + " " + commit.outcome().getClass().getSimpleName() + (fenced ? " fenced" : "");
    } else if (next instanceof Next.RecordFailure failure) {
      return name + " " + failure.attempt().failure().kind();
    }
    return next instanceof Next.End end ? name + " " + end.ending() : name;
  }
}
