package dev.backstop.internal.commit;

import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.GroupResult;
import dev.backstop.spi.GroupTry;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Asks the store to commit, once it is up, and tells the outcomes that did. Thread-safe. */
final class CommitTries {
  private final ConsumerStore store;
  private final StoreHealth storeHealth;
  private final TurnTaking turns;
  private final Meters meters;
  private final NanoClock clock;

  CommitTries(
      ConsumerStore store,
      StoreHealth storeHealth,
      TurnTaking turns,
      Meters meters,
      NanoClock clock) {
    this.store = store;
    this.storeHealth = storeHealth;
    this.turns = turns;
    this.meters = meters;
    this.clock = clock;
  }

  /** Never gives {@code TurnMissed}, and {@code Contended} only if taking turns has not helped. */
  GroupResult together(List<Pending> group, boolean oneByOne) throws InterruptedException {
    Duration patience = turns.patience();
    GroupResult result = once(group, new GroupTry(patience, oneByOne));
    if (result instanceof GroupResult.Contended && patience == null) {
      turns.contended();
      patience = turns.patience();
      result = once(group, new GroupTry(patience, oneByOne));
    }
    if (result instanceof GroupResult.TurnMissed) {
      turns.missed();
      return once(group, new GroupTry(null, oneByOne));
    }
    if (patience != null && writesOf(group) > 0) {
      turns.taken();
    }
    return result;
  }

  void alone(Pending pending) throws InterruptedException {
    awaitStore(List.of(pending));
    long began = clock.now();
    Result result = noteOutage(() -> store.commitAlone(pending.outcome()));
    meters.commitTook(clock.now() - began);
    pending.committed(result);
  }

  static int writesOf(List<Pending> group) {
    return group.stream().mapToInt(pending -> pending.writes().size()).sum();
  }

  private GroupResult once(List<Pending> group, GroupTry how) throws InterruptedException {
    awaitStore(group);
    List<Outcome> outcomes = new ArrayList<>(group.size());
    for (Pending pending : group) {
      outcomes.add(pending.outcome());
    }
    long began = clock.now();
    GroupResult result = noteOutage(() -> store.commitGroup(outcomes, how));
    if (result instanceof GroupResult.Committed committed) {
      meters.commitTook(clock.now() - began);
      for (int i = 0; i < group.size(); i++) {
        group.get(i).committed(committed.results().get(i));
      }
    }
    return result;
  }

  /**
   * A commit that is sent into a silent network can arrive after the outage has been noticed and
   * has ended. So the store must answer before a message is blamed for what an outage explains.
   */
  private void awaitStore(List<Pending> group) throws InterruptedException {
    storeHealth.awaitUp();
    if (group.stream().anyMatch(Pending::outageWouldExcuse)) {
      noteOutage(() -> store.lookUp(List.of(), List.of()));
    }
  }

  private <R> R noteOutage(Supplier<R> call) {
    try {
      return call.get();
    } catch (StoreUnavailableException e) {
      storeHealth.down(e);
      throw e;
    }
  }
}
