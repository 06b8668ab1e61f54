package dev.backstop.internal.rules;

import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Standing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Says whether a record that a reprocess has parked is to run, and under which identity. */
public final class ReprocessRules {
  private ReprocessRules() {}

  /** The row that it claims. Copies of a message share it, so only the first is applied. */
  private static UUID claimHash(Inbound.Reprocessed message, UUID firstHash) {
    return Hashes.reprocessed(firstHash, message.reprocessId());
  }

  /** The inbox rows that {@link #admit} needs for a record with this claim. */
  public static List<UUID> hashesToRead(Inbound.Reprocessed message, Claim stated) {
    List<UUID> hashes = new ArrayList<>(payloadRows(message, stated));
    hashes.addAll(List.of(stated.hash(), claimHash(message, stated.hash())));
    return hashes;
  }

  /** The rows that only the copies of this payload share, and a rival for its key does not. */
  private static List<UUID> payloadRows(Inbound.Reprocessed message, Claim stated) {
    return claimHashes(message, Hashes.acceptedConflict(stated).hashes());
  }

  private static List<UUID> claimHashes(Inbound.Reprocessed message, List<UUID> firstHashes) {
    List<UUID> hashes = new ArrayList<>();
    firstHashes.forEach(hash -> hashes.add(claimHash(message, hash)));
    return hashes;
  }

  /**
   * Its admission. That is {@link Admission#UNDECODED} if it must be asked again at its turn,
   * because the record's first delivery is parked ahead of it.
   *
   * @param decoded what decoding it as first delivered has shown
   * @param atItsTurn whether the messages ahead of it have ended
   */
  public static Admission admit(
      Inbound.Reprocessed message, Admission decoded, TraceRows rows, boolean atItsTurn) {
    Claim stated = decoded instanceof Admission.Ready ready ? ready.claim() : null;
    Trace first = Trace.of(message.firstOriginHash(), stated, message.edited(), rows).orElse(null);
    if (!message.allowed()) {
      return new Admission.PassedOver("not-reprocessable");
    } else if (first != null && first.standing() == Standing.PARKED && !atItsTurn) {
      return Admission.UNDECODED;
    } else if (first != null && first.standing() != Standing.DONE) {
      return new Admission.PassedOver(
          "stands-" + first.standing().label(),
          stated == null ? null : claimAgainstCopies(message, stated, first.standing(), rows));
    } else if (!message.edited()
        && first != null
        && (rows.edited().contains(message.firstOriginHash())
            || rows.edited().contains(first.hash()))) {
      return new Admission.PassedOver("edited");
    } else if (decoded instanceof Admission.Ignored) {
      return new Admission.PassedOver("stands-" + Standing.IGNORED.label());
    } else if (stated == null) {
      return decoded;
    } else if (first == null) {
      return new Admission.PassedOver("stands-" + Standing.MISSING.label());
    } else if (first.atMillis() < message.sinceMillis()) {
      // The messages that followed its original may lie before the range too.
      return new Admission.PassedOver("earlier-copy");
    }
    if (!first.hash().equals(stated.hash()) && !first.hash().equals(message.firstOriginHash())) {
      // Its rows differ by conflictDigest, so they show neither its copies nor its calls' keys.
      return new Admission.Undecodable(new ApprovedConflictException());
    }
    Claim claim = new Claim(claimHash(message, first.hash()), Digests.NONE);
    return rows.inbox().containsKey(claim.hash())
            || !Collections.disjoint(rows.inbox().keySet(), payloadRows(message, stated))
        ? new Admission.Duplicate(claim, false)
        : new Admission.Ready(claim, first.hash(), false);
  }

  /**
   * For a record from before the range: whether a copy of it within the range would pass for a
   * message of the range, since the inbox does not show that it finished earlier.
   */
  public static boolean isLate(Claim claim, TraceRows rows, long sinceMillis) {
    TraceRows.Finished row = rows.inbox().get(claim.hash());
    return row == null
        || (!Trace.isConflict(claim, rows)
            && (row.standing() == Standing.DEAD || row.atMillis() >= sinceMillis));
  }

  /** An unfinished message may be applied before a copy of it has its turn, after later ones. */
  private static @Nullable Claim claimAgainstCopies(
      Inbound.Reprocessed message, Claim stated, Standing standing, TraceRows rows) {
    if ((standing != Standing.DEAD && standing != Standing.PARKED)
        || Trace.isConflict(stated, rows)) {
      return null;
    }
    List<UUID> hashes = claimHashes(message, hashesOfCopies(stated, rows));
    return new Claim(hashes.get(0), Digests.NONE, hashes.size() > 1 ? hashes.get(1) : null);
  }

  /**
   * What a reprocess claims in order to leave out the copies of a message. While no payload holds
   * the idempotency key, a rival may yet win it, and must then run.
   */
  public static List<UUID> hashesOfCopies(Claim claim, TraceRows rows) {
    return rows.inbox().containsKey(claim.hash())
        ? List.of(claim.hash())
        : Hashes.acceptedConflict(claim).hashes();
  }
}
