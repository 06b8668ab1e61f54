package dev.backstop.internal.rules;

import dev.backstop.spi.Claim;
import dev.backstop.spi.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the messages that share one attempt. Of each key it holds a <em>leader</em>, whose turn
 * has started, and the <em>followers</em> right behind that. A follower has no turn: it commits
 * with its leader, or stays where it is. Not thread-safe.
 *
 * @param <M> the caller's handle on a message
 */
public final class Batch<M> {
  // Bounds a transaction in which most messages are ignored, expired or copies.
  private static final int MAX_WITHOUT_HANDLER = 5_000;

  private final BatchKind kind;
  private final int maxSize;
  private final boolean hasReplayRule;
  private final Map<UUID, List<Entry<M>>> byKey = new LinkedHashMap<>();
  private final Map<UUID, Turn> byClaim = new HashMap<>();
  private int handled;
  private int entries;

  /** A message in a batch. */
  public sealed interface Entry<M> {
    /** The message. */
    M member();

    /** The handler gets it. */
    record Handled<M>(M member) implements Entry<M> {}

    /** It has its outcome without the handler. It is here so that those behind it can be. */
    record Finished<M>(M member, Outcome.Done outcome) implements Entry<M> {}

    /** A copy of a message that is done, or that is ahead of it here. It commits nothing. */
    record Copy<M>(M member) implements Entry<M> {}
  }

  /** An empty batch. */
  public Batch(BatchKind kind, int maxSize, boolean hasReplayRule) {
    this.kind = kind;
    this.maxSize = kind.split() == null ? maxSize : Math.min(maxSize, kind.split().maxSize());
    this.hasReplayRule = hasReplayRule;
  }

  /**
   * Adds a key's leader, or its next follower. After a refusal, offer no more of that key.
   *
   * @param next what {@link MessageRules#start} says of it
   */
  public boolean offer(M member, Turn turn, Next next) {
    Entry<M> entry = isFull() ? null : entryOf(member, turn, next);
    if (entry == null) {
      return false;
    }
    byKey.computeIfAbsent(turn.message().keyHash(), key -> new ArrayList<>(2)).add(entry);
    handled += entry instanceof Entry.Handled ? 1 : 0;
    entries++;
    return true;
  }

  /** Whether it takes no more. */
  public boolean isFull() {
    return handled == maxSize || entries - handled == MAX_WITHOUT_HANDLER;
  }

  /** How many messages it holds, with those that the handler does not get. */
  public int entries() {
    return entries;
  }

  /**
   * Whether the turn's key has a leader already. An instance that has lost a key's lease and taken
   * it again has two for a while, and one must not pass for the other's follower.
   */
  public boolean hasKeyOf(Turn turn) {
    return byKey.containsKey(turn.message().keyHash());
  }

  /** What its messages have in common. */
  public BatchKind kind() {
    return kind;
  }

  /** The messages of each key in order, the leader first. */
  public Collection<List<Entry<M>>> keys() {
    return byKey.values();
  }

  /** The messages that the handler gets, key after key. */
  public List<M> handled() {
    List<M> members = new ArrayList<>(handled);
    for (List<Entry<M>> ofKey : byKey.values()) {
      for (Entry<M> entry : ofKey) {
        if (entry instanceof Entry.Handled) {
          members.add(entry.member());
        }
      }
    }
    return members;
  }

  /** Drops this message and all that come after it, key after key. Gives the dropped leaders. */
  List<M> cutAt(M first) {
    List<M> leaders = new ArrayList<>();
    boolean found = false;
    entries = 0;
    for (List<Entry<M>> ofKey : byKey.values()) {
      int kept = 0;
      while (!found && kept < ofKey.size()) {
        found = ofKey.get(kept).member().equals(first);
        kept += found ? 0 : 1;
      }
      if (kept == 0) {
        leaders.add(ofKey.get(0).member());
      }
      ofKey.subList(kept, ofKey.size()).clear();
      entries += kept;
    }
    byKey.values().removeIf(List::isEmpty);
    handled = handled().size();
    return leaders;
  }

  private @Nullable Entry<M> entryOf(M member, Turn turn, Next next) {
    if (byKey.containsKey(turn.message().keyHash()) && isCopy(turn, next)) {
      return new Entry.Copy<>(member);
    } else if (!BatchKind.of(turn, hasReplayRule).equals(Optional.of(kind))) {
      return null;
    } else if (next instanceof Next.Run) {
      return claims(turn, IdentityRules.claimToWin(turn)) ? new Entry.Handled<>(member) : null;
    }
    return next instanceof Next.Commit commit
            && commit.outcome() instanceof Outcome.Done done
            && done.finish() != Outcome.Finish.DONE
            && claims(turn, done.claim())
        ? new Entry.Finished<>(member, done)
        : null;
  }

  /** A copy of another key's message is none here, since that message may fail. */
  private boolean isCopy(Turn turn, Next next) {
    if (next instanceof Next.End end) {
      return end.ending() == Ending.DUPLICATE;
    }
    Claim claim = IdentityRules.claimToWin(turn);
    Turn original = byClaim.get(claim.hash());
    return next instanceof Next.Run
        && original != null
        && !MessageRules.mustDeleteOwnRow(turn.message())
        && original.message().keyHash().equals(turn.message().keyHash())
        && IdentityRules.claimToWin(original).equals(claim);
  }

  /** The inbox can decide between two claims to a row only in separate transactions. */
  private boolean claims(Turn turn, Claim claim) {
    List<UUID> hashes = claim.hashes();
    if (!Collections.disjoint(byClaim.keySet(), hashes)) {
      return false;
    }
    hashes.forEach(hash -> byClaim.put(hash, turn));
    return true;
  }
}
