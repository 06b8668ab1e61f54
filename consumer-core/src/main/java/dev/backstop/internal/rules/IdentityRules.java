package dev.backstop.internal.rules;

import dev.backstop.PermanentException;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Reservation;
import dev.backstop.spi.Result;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Says which inbox row is a message's, and what the rows that exist make of it.
 *
 * <p>A stored message keeps the identity that it was stored with, whatever the key function says
 * later: its calls were made under it. And any message is a duplicate if its origin has a row,
 * which it gets when it ends without an idempotency key, because it could not be decoded or the
 * consumer had no key function then.
 */
public final class IdentityRules {
  private IdentityRules() {}

  /**
   * The admission of a decoded message, until the inbox has been asked.
   *
   * @param stated the claim that the consumer's key functions give now
   */
  public static Admission identify(Inbound message, Claim stated) {
    if (stated.hash().equals(message.originHash())) {
      return ready(message, claimWithoutDecoding(message));
    }
    UUID stored = storedHash(message).orElse(stated.hash());
    if (RedriveSafety.editChangedIdentity(message, stored, stated.hash())) {
      return new Admission.Undecodable(
          new PermanentException(
              "an edit may not change the idempotency key; discard this dead letter and send a new message"));
    }
    return ready(message, stored.equals(stated.hash()) ? stated : stated.withHash(stored));
  }

  /** Adds the hashes that {@link #admit} needs the store to look up. */
  public static void addHashesToLookUp(Inbound message, Claim claim, Collection<UUID> hashes) {
    hashes.add(claim.hash());
    if (!claim.hash().equals(message.originHash())) {
      hashes.add(message.originHash());
    }
    if (RedriveSafety.conflictAccepted(message)) {
      hashes.addAll(Hashes.acceptedConflict(claim).hashes());
    }
  }

  /** The admission of a message that {@link #identify} found ready, given what the store holds. */
  public static Admission admit(
      Inbound message, Admission.Ready ready, ConsumerStore.Lookup stored) {
    Claim claim = ready.claim();
    InboxRow ofOrigin = stored.inbox().get(message.originHash());
    // A redriven message finds the rows of its own earlier deaths, which prove nothing.
    if (ofOrigin != null && !(ofOrigin.dead() && message instanceof Inbound.Redriven)) {
      return new Admission.Duplicate(Claim.byOrigin(message.originHash()), ofOrigin.dead());
    }
    Admission admission = admitByClaim(message, ready, stored);
    if (!RedriveSafety.conflictAccepted(message) || owns(message, claim.hash())) {
      return admission;
    }
    // It runs under an identity that its copies share, and that the rival payload does not.
    Claim accepted = Hashes.acceptedConflict(claim);
    for (UUID hash : accepted.hashes()) {
      InboxRow ofCopy = stored.inbox().get(hash);
      if (ofCopy != null) {
        return new Admission.Duplicate(new Claim(hash, Digests.of(ofCopy.digest())), ofCopy.dead());
      }
    }
    if (!(admission instanceof Admission.Conflict)) {
      return admission;
    }
    // The rival won without a call, so the calls under the key were made for this payload.
    Reservation reservation = stored.reservations().get(claim.hash());
    return reservation != null && reservation.allows(message.originHash(), claim.digests())
        ? new Admission.Ready(accepted, ready.effectsHash(), true)
        : ready(message, accepted);
  }

  /** The claim for the turn's final outcome, which cannot wait for the message to be decoded. */
  static Claim claimOf(Turn turn) {
    return turn.admission() instanceof Admission.Identified known
        ? known.claim()
        : claimWithoutDecoding(turn.message());
  }

  private static Admission admitByClaim(
      Inbound message, Admission.Ready ready, ConsumerStore.Lookup stored) {
    Claim claim = ready.claim();
    if (owns(message, claim.hash())) {
      return ready;
    }
    InboxRow row = stored.inbox().get(claim.hash());
    if (row != null) {
      return row.against(claim.digests()) == Result.CONFLICT
          ? new Admission.Conflict(claim)
          : new Admission.Duplicate(claim, row.dead());
    }
    if (message.history().outlivedInbox() && !claim.hash().equals(message.originHash())) {
      // As an undecoded dead letter of its age, it is stale.
      return new Admission.Undecodable(
          new PermanentException(
              "it waited undecoded for longer than the retention, so it may be a copy of a message that the inbox has forgotten"));
    }
    Reservation reservation = stored.reservations().get(claim.hash());
    if (reservation == null) {
      return ready;
    }
    return reservation.allows(message.originHash(), claim.digests())
        ? new Admission.Ready(claim, ready.effectsHash(), false)
        : new Admission.Conflict(claim);
  }

  private static Admission.Ready ready(Inbound message, Claim claim) {
    boolean canConflict = !claim.digests().equals(Digests.NONE) && !owns(message, claim.hash());
    return new Admission.Ready(
        claim,
        Objects.requireNonNullElse(message.history().effectsHash(), claim.hash()),
        canConflict);
  }

  private static boolean owns(Inbound message, UUID inboxHash) {
    return message instanceof Inbound.Redriven redriven && redriven.ownRow().equals(inboxHash);
  }

  private static Claim claimWithoutDecoding(Inbound message) {
    return storedHash(message)
        .map(hash -> new Claim(hash, Digests.of(message.payloadDigest())))
        .orElseGet(() -> Claim.byOrigin(message.originHash()));
  }

  /** The hash of the idempotency key that it was stored with, or that it has made calls under. */
  private static Optional<UUID> storedHash(Inbound message) {
    Inbound.History history = message.history();
    Predicate<UUID> notOrigin = hash -> !hash.equals(message.originHash());
    return Optional.ofNullable(history.inboxHash())
        .filter(notOrigin)
        .or(
            () ->
                RedriveSafety.conflictAccepted(message)
                    ? Optional.empty()
                    : Optional.ofNullable(history.effectsHash()).filter(notOrigin));
  }
}
