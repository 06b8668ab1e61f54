package dev.backstop.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says what becomes of each key of a batch whose handler has ended. A leader comes last in its key,
 * since its followers may start as soon as it has ended.
 *
 * @param failures gives what has failed one message alone, or null
 * @param <M> the caller's handle on a message
 */
public record BatchEndings<M>(
    Batch<M> batch, Function<M, @Nullable Throwable> failures, Steps<M> steps) {
  /** What the caller knows of a message, and can do with it. */
  public interface Steps<M> {
    /** Its turn as it stands. */
    Turn turn(M member);

    /** Keeps this admission and this trace of batches for it. */
    void update(M member, Admission admission, InBatches inBatches);

    /** Its outcome, now that the handler has succeeded with it. */
    Outcome.Done succeeded(M member);

    /** A follower is over: it has committed this outcome, or with none, was a copy. */
    void followerEnded(M follower, Outcome.@Nullable Done outcome);

    /** The store has answered a leader's outcome, and so many followers have committed with it. */
    void answered(M leader, int followers, Outcome.Done outcome, Result result);

    /** A leader's attempt has failed. */
    void failed(M leader, Throwable failure);

    /** A leader is to wait out this outage. */
    void waits(M leader, FailedAttempt outage);

    /** A leader's turn starts again. */
    void restart(M leader);
  }

  /** The outcomes of the messages that may commit, in order. */
  public Map<M, Outcome.Done> outcomes() {
    Map<M, Outcome.Done> outcomes = new LinkedHashMap<>();
    for (List<Batch.Entry<M>> ofKey : batch.keys()) {
      for (Batch.Entry<M> entry : aheadOfFailure(ofKey)) {
        if (entry instanceof Batch.Entry.Handled) {
          outcomes.put(entry.member(), steps.succeeded(entry.member()));
        } else if (entry instanceof Batch.Entry.Finished<M> finished) {
          outcomes.put(entry.member(), finished.outcome());
        }
      }
    }
    return outcomes;
  }

  /** The store has answered the {@link #outcomes}, and has committed them if all are recorded. */
  public void answered(Map<M, Outcome.Done> outcomes, List<Result> results) {
    Map<M, Result> lost = new HashMap<>();
    Iterator<Result> inOrder = results.iterator();
    outcomes.keySet().forEach(member -> lost.put(member, inOrder.next()));
    lost.values().removeIf(Result.RECORDED::equals);
    for (List<Batch.Entry<M>> ofKey : batch.keys()) {
      if (failIfLeader(ofKey)) {
        continue;
      }
      if (lost.isEmpty()) {
        committed(aheadOfFailure(ofKey), outcomes);
      } else {
        rolledBack(ofKey, outcomes, lost);
      }
    }
  }

  /**
   * Nothing has committed. The messages that have not failed run again, in batches of this split.
   */
  public void runAgain(@Nullable Split split) {
    runAgainIn(member -> split);
  }

  /** Like {@link #runAgain}, but this message runs alone. */
  public void isolate(M alone, Split others) {
    runAgainIn(member -> member.equals(alone) ? Split.ALONE : others);
  }

  /**
   * Of a shared transaction, only so many handlers have started. The rest of the batch waits again
   * as it was, and the other methods deal with what is left.
   */
  public void keepFirst(int started) {
    List<M> handled = batch.handled();
    if (started < handled.size()) {
      batch.cutAt(handled.get(started)).forEach(steps::restart);
    }
  }

  /**
   * A shared transaction is rolled back because of its last message, which runs again alone. Those
   * ahead of it keep to themselves, so that no further failure makes them run a third time.
   */
  public void isolateLast() {
    List<M> handled = batch.handled();
    int ahead = handled.size() - 1;
    if (ahead < 0) {
      runAgain(Split.ALONE);
    } else {
      isolate(handled.get(ahead), Split.ahead(batch.kind().split(), ahead));
    }
  }

  /** Nothing has committed, and no message is to blame. Each key parks behind its leader. */
  public void waitOut(FailedAttempt outage) {
    for (List<Batch.Entry<M>> ofKey : batch.keys()) {
      M leader = ofKey.get(0).member();
      if (!(ofKey.get(0) instanceof Batch.Entry.Handled)) {
        steps.restart(leader);
      } else if (!failIfLeader(ofKey)) {
        steps.waits(leader, outage);
      }
    }
  }

  private void runAgainIn(Function<M, @Nullable Split> splitOf) {
    for (List<Batch.Entry<M>> ofKey : batch.keys()) {
      for (Batch.Entry<M> entry : aheadOfFailure(ofKey)) {
        M member = entry.member();
        steps.update(
            member, steps.turn(member).admission(), new InBatches(splitOf.apply(member), null));
      }
      if (!failIfLeader(ofKey)) {
        steps.restart(ofKey.get(0).member());
      }
    }
  }

  private void committed(List<Batch.Entry<M>> done, Map<M, Outcome.Done> outcomes) {
    for (Batch.Entry<M> follower : done.subList(1, done.size())) {
      steps.followerEnded(follower.member(), outcomes.get(follower.member()));
    }
    M leader = done.get(0).member();
    steps.answered(leader, done.size() - 1, requireNonNull(outcomes.get(leader)), Result.RECORDED);
  }

  private void rolledBack(
      List<Batch.Entry<M>> ofKey, Map<M, Outcome.Done> outcomes, Map<M, Result> lost) {
    M leader = ofKey.get(0).member();
    Result ofLeader = lost.get(leader);
    for (Batch.Entry<M> follower : ofKey.subList(1, ofKey.size())) {
      Result result = lost.get(follower.member());
      if (result == Result.LEASE_LOST) {
        ofLeader = result; // it is the leader's lease too, though only the follower was fenced
      } else if (result != null) {
        Turn turn = steps.turn(follower.member());
        steps.update(follower.member(), IdentityRules.afterLosing(turn, result), turn.inBatches());
      }
    }
    if (ofLeader == null) {
      steps.restart(leader);
    } else {
      steps.answered(leader, 0, requireNonNull(outcomes.get(leader)), ofLeader);
    }
  }

  /**
   * Deals with a key's first failure. A follower keeps it until it leads. True if the leader
   * failed.
   */
  private boolean failIfLeader(List<Batch.Entry<M>> ofKey) {
    int ahead = aheadOfFailure(ofKey).size();
    if (ahead == ofKey.size()) {
      return false;
    }
    M member = ofKey.get(ahead).member();
    Throwable failure = requireNonNull(failures.apply(member));
    if (ahead == 0) {
      steps.failed(member, failure);
    } else {
      steps.update(member, steps.turn(member).admission(), new InBatches(null, failure));
    }
    return ahead == 0;
  }

  /** Those of one key's messages that may commit. */
  private List<Batch.Entry<M>> aheadOfFailure(List<Batch.Entry<M>> ofKey) {
    int ahead = 0;
    while (ahead < ofKey.size() && failures.apply(ofKey.get(ahead).member()) == null) {
      ahead++;
    }
    return ofKey.subList(0, ahead);
  }
}
