package dev.backstop.it.simulation;

import dev.backstop.Origin;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.IdentityRules;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Partition;

/**
 * A record that the simulated producer has sent.
 *
 * @param id its idempotency key
 * @param payload which a copy shares, and a conflict does not
 * @param minute when it was sent
 * @param charges whether its handler takes an at-most-once step first
 */
record Sent(
    Inbound.Live live,
    String key,
    String id,
    String payload,
    Flaw flaw,
    boolean charges,
    long minute) {
  /** What goes wrong with a message by its own fault. */
  enum Flaw {
    NONE,
    /** Fails as transient, more often than not. */
    FLAKY,
    /** The old version fails on it for good. */
    BUG,
    /** The same, and the replay rule objects to it. */
    BUG_WITH_OBJECTION,
    /** The old version cannot decode it. */
    NEW_FORMAT,
    /** Kills the old version's JVM. */
    KILLER,
    /** Its handler defers it until three minutes after it was sent. */
    EARLY,
    /** Expires two minutes after it was sent, if the new version has it. */
    PERISHABLE,
    /** No decoder wants it. */
    FOREIGN
  }

  Origin origin() {
    return live.message().origin();
  }

  Partition partition() {
    return new Partition(origin().source(), origin().partition().orElseThrow());
  }

  /** The new version has a conflict digest of its own, and reads the new format. */
  Admission decode(Inbound message, boolean newVersion) {
    if (flaw == Flaw.FOREIGN) {
      return new Admission.Ignored();
    } else if (flaw == Flaw.NEW_FORMAT && !newVersion) {
      return new Admission.Undecodable(new IllegalArgumentException("the new format"));
    }
    long exact = message.payloadDigest();
    Digests digests = new Digests(newVersion ? ~exact : exact, exact, exact);
    return IdentityRules.identify(
        message, new Claim(Simulation.HASHES.idempotencyKey(id), digests));
  }

  /** Whether the handler of this version fails on it for good. */
  boolean hasBugIn(boolean newVersion) {
    return !newVersion && (flaw == Flaw.BUG || flaw == Flaw.BUG_WITH_OBJECTION);
  }

  long offset() {
    return origin().offset().orElseThrow();
  }

  @Override
  public String toString() {
    return "%s (%s of key %s, %s)".formatted(origin(), payload, key, flaw);
  }
}
