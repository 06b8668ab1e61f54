package dev.backstop.internal.intake;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.commit.Committer;
import dev.backstop.internal.commit.Pending;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.run.Job;
import dev.backstop.internal.run.Runner;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Each key's live messages, in broker order. A lane runs one at a time and moves on only after a
 * durable outcome. Once one is parked or dead, all that are in the lane by then park behind it;
 * those that join later learn of the key row from their own admission.
 */
final class Lanes {
  private static final int MAX_PARKED_AT_ONCE = 1_000;

  private final Environment env;
  private final Runner runner;
  private final Committer committer;
  private final Buffer buffer;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<UUID, Lane> lanes = new HashMap<>();
  private long joined;

  private static final class Lane {
    @Nullable LiveJob head;
    @Nullable LiveJob tail;
    boolean busy;
    long parksThrough;
    @Nullable Claim lastSettled;
  }

  Lanes(Environment env, Runner runner, Committer committer, Buffer buffer) {
    this.env = env;
    this.runner = runner;
    this.committer = committer;
    this.buffer = buffer;
  }

  /** Must come before the jobs' admission, or a park in between would go unseen. */
  void join(List<LiveJob> jobs) {
    lock.lock();
    try {
      for (LiveJob job : jobs) {
        Lane lane = lanes.computeIfAbsent(job.keyHash, key -> new Lane());
        if (lane.tail == null) {
          lane.head = job;
        } else {
          lane.tail.behind = job;
        }
        lane.tail = job;
        job.place = ++joined;
      }
    } finally {
      lock.unlock();
    }
  }

  void admitted(List<LiveJob> jobs, Set<UUID> heldKeys) {
    List<LiveJob> toRun = new ArrayList<>(jobs.size());
    lock.lock();
    try {
      for (LiveJob job : jobs) {
        job.admitted = true;
        job.mustPark = !job.prepared() || heldKeys.contains(job.keyHash);
      }
      for (LiveJob job : jobs) {
        LiveJob next = advance(job.keyHash);
        if (next != null) {
          toRun.add(next);
        }
      }
    } finally {
      lock.unlock();
    }
    toRun.forEach(runner::run);
  }

  /** Ends the turn of the lane's head, and of those that parked together with it. */
  void ended(LiveJob head, int count, Job.Ending ending) {
    LiveJob next;
    lock.lock();
    try {
      Lane lane = requireNonNull(lanes.get(head.keyHash));
      if (ending == Job.Ending.PARKED || ending == Job.Ending.DEAD) {
        lane.parksThrough = joined;
      } else if (ending == Job.Ending.SETTLED) {
        lane.lastSettled = head.claim();
      }
      for (int i = 0; i < count; i++) {
        leave(lane, ending != Job.Ending.ABANDONED);
      }
      lane.busy = false;
      next = advance(head.keyHash);
    } finally {
      lock.unlock();
    }
    if (next != null) {
      runner.run(next);
    }
  }

  /** Gives the job to run, which the caller does after unlocking. */
  private @Nullable LiveJob advance(UUID keyHash) {
    Lane lane = lanes.get(keyHash);
    while (lane != null && !lane.busy) {
      LiveJob head = lane.head;
      if (head == null) {
        lanes.remove(keyHash);
        return null;
      } else if (!head.admitted) {
        return null;
      } else if (head.abandoned()) {
        leave(lane, false);
      } else if (head.duplicate()
          || (lane.lastSettled != null && lane.lastSettled.equals(head.claim()))) {
        env.meters().count(Meters.Ended.DUPLICATE, 1);
        leave(lane, true);
      } else {
        lane.busy = true;
        if (!head.mustPark && head.place > lane.parksThrough) {
          return head;
        }
        park(head);
      }
    }
    return null;
  }

  private void park(LiveJob head) {
    List<Subject.Live> messages = new ArrayList<>();
    int count = 0;
    for (LiveJob job = head;
        job != null && job.admitted && count < MAX_PARKED_AT_ONCE;
        job = job.behind) {
      // Skipping a revoked one would let those behind it pass it.
      if (count > 0 && job.abandoned()) {
        break;
      }
      count++;
      if (!job.duplicate()) {
        messages.add(job.subject());
      }
    }
    int ending = count;
    committer.submit(
        Pending.of(
            new Outcome.Held(messages),
            result -> {
              env.meters().count(Meters.Ended.HELD, messages.size());
              env.meters().count(Meters.Ended.DUPLICATE, ending - messages.size());
              env.parkedDue().ring();
              ended(head, ending, Job.Ending.PARKED);
            }));
  }

  private void leave(Lane lane, boolean durable) {
    LiveJob job = requireNonNull(lane.head);
    lane.head = job.behind;
    job.behind = null;
    if (lane.head == null) {
      lane.tail = null;
    }
    if (durable) {
      job.delivery.acknowledge();
    } else {
      job.delivery.release();
    }
    buffer.remove(job.size);
  }
}
