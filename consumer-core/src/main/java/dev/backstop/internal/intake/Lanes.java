package dev.backstop.internal.intake;

import dev.backstop.internal.commit.Committer;
import dev.backstop.internal.commit.Pending;
import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.rules.LiveOrder;
import dev.backstop.internal.run.Runner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Carries out what {@link LiveOrder} decides. Its lock is held for no I/O. */
public final class Lanes {
  private final Runner runner;
  private final Committer committer;
  private final InFlight inFlight;
  private final Meters meters;
  private final RewindHint rewindHint;
  private final Alarm parkedDue;
  private final ReentrantLock lock = new ReentrantLock();
  private final LiveOrder<LiveJob> order = new LiveOrder<>();

  /** {@code parkedDue} is rung when messages have been parked untried. */
  public Lanes(
      Runner runner,
      Committer committer,
      InFlight inFlight,
      Meters meters,
      RewindHint rewindHint,
      Alarm parkedDue) {
    this.rewindHint = rewindHint;
    this.runner = runner;
    this.committer = committer;
    this.inFlight = inFlight;
    this.meters = meters;
    this.parkedDue = parkedDue;
  }

  void join(List<LiveJob> jobs) {
    decide(moves -> order.join(jobs));
  }

  void admitted(List<LiveJob> jobs, Set<UUID> heldKeys) {
    runner.together(() -> decide(moves -> order.admitted(jobs, heldKeys, moves)));
  }

  void ended(LiveJob job, Ending ending) {
    decide(moves -> order.ended(job, ending, moves));
  }

  /** {@code goOn} is asked under the lock. */
  void offerFollowers(LiveJob leader, Predicate<? super LiveJob> goOn) {
    decide(moves -> order.offerFollowers(leader, goOn));
  }

  void followersCommitted(LiveJob leader, int followers) {
    decide(moves -> order.followersCommitted(leader, followers, moves));
  }

  private void decide(Consumer<List<LiveOrder.Move<LiveJob>>> event) {
    List<LiveOrder.Move<LiveJob>> moves = new ArrayList<>(2);
    lock.lock();
    try {
      event.accept(moves);
    } finally {
      lock.unlock();
    }
    moves.forEach(this::carryOut);
  }

  private void carryOut(LiveOrder.Move<LiveJob> move) {
    if (move instanceof LiveOrder.Move.Start<LiveJob> start) {
      runner.start(start.member(), false);
    } else if (move instanceof LiveOrder.Move.Acknowledge<LiveJob> acknowledge) {
      if (acknowledge.asDuplicate()) {
        meters.count(Meters.Ended.DUPLICATE, acknowledge.member().message());
      }
      rewindHint.acknowledged(acknowledge.asDuplicate());
      acknowledge.member().delivery.acknowledge();
      inFlight.remove(acknowledge.member().size);
    } else if (move instanceof LiveOrder.Move.Release<LiveJob> release) {
      release.member().delivery.release();
      inFlight.remove(release.member().size);
    } else if (move instanceof LiveOrder.Move.Park<LiveJob> park) {
      committer.submit(Pending.of(park.outcome(), result -> parked(park)));
    }
  }

  private void parked(LiveOrder.Move.Park<LiveJob> park) {
    park.outcome().messages().forEach(message -> meters.count(Meters.Ended.HELD, message));
    parkedDue.ring();
    ended(park.first(), Ending.PARKED);
  }
}
