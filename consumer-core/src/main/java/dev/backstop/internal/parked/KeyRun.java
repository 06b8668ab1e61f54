package dev.backstop.internal.parked;

import dev.backstop.Ordering;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.run.Job;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Leases;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Subject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/**
 * Runs the messages read under one lease, in order, and then releases it.
 *
 * <p>Where the key has no dead letter, a success commits just as a live one does: the inbox row
 * decides, and the stored messages are deleted together at the end. After a crash they are found to
 * be duplicates. So a hot key drains as fast as it runs live.
 */
final class KeyRun {
  private final Environment env;
  private final Drainer drainer;
  private final Lease lease;
  private final Deque<ParkedJob> left = new ArrayDeque<>();
  private final List<Long> settledIds = new ArrayList<>();
  private boolean mayOvertake;

  KeyRun(Environment env, Drainer drainer, Leases.LeasedKey key) {
    this.env = env;
    this.drainer = drainer;
    this.lease = key.lease();
    this.mayOvertake = key.hasDeadLetters();
    key.messages().forEach(message -> left.add(new ParkedJob(message)));
  }

  /** The jobs that can be decoded together: those that have not killed or hung a decoder. */
  List<ParkedJob> batchable() {
    return left.stream()
        .filter(
            job ->
                job.message.strikes() == 0
                    && (job.message.inboxHash() != null || job.message.attempts() == 0))
        .toList();
  }

  void next() {
    // Passing over duplicates here keeps a long run of them off the stack.
    while (!left.isEmpty() && left.element().settledBefore()) {
      env.meters().count(Meters.Ended.DUPLICATE, 1);
      finished(left.remove());
    }
    if (left.isEmpty() || !env.brakes().mayRun()) {
      release();
    } else {
      drainer.run(left.remove());
    }
  }

  private void ended(ParkedJob job, Job.Ending ending) {
    if (ending == Job.Ending.SETTLED || ending == Job.Ending.DEAD) {
      finished(job);
    } else {
      drainer.unload(job.message);
    }
    mayOvertake |= ending == Job.Ending.DEAD;
    boolean blocking = env.settings().registration().ordering() == Ordering.KEY_BLOCKING;
    if (ending == Job.Ending.SETTLED || (ending == Job.Ending.DEAD && !blocking)) {
      next();
    } else {
      release();
    }
  }

  private void finished(ParkedJob job) {
    if (job.message.redrive() == null) {
      settledIds.add(job.message.id()); // a row that has become a dead letter is not deleted
    }
    drainer.unload(job.message);
  }

  private void release() {
    left.forEach(job -> drainer.unload(job.message));
    left.clear();
    drainer.release(new Outcome.Released(lease, settledIds));
  }

  final class ParkedJob extends Job {
    private final Subject.Parked message;

    ParkedJob(Subject.Parked message) {
      super(message.message());
      this.message = message;
    }

    private boolean settledBefore() {
      return duplicateOfDone() && message.redrive() == null;
    }

    @Override
    public UUID originHash() {
      return message.originHash();
    }

    @Override
    public Subject subject() {
      return message;
    }

    @Override
    public Subject.Parked parked() {
      return message;
    }

    @Override
    protected boolean fenced() {
      return mayOvertake || message.redrive() != null || message.strikes() > 0;
    }

    @Override
    protected boolean abandoned() {
      return env.brakes().stopping();
    }

    @Override
    protected void ended(Ending ending) {
      KeyRun.this.ended(this, ending);
    }
  }
}
