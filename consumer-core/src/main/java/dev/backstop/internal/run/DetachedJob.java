package dev.backstop.internal.run;

import dev.backstop.internal.effects.StepLookups;
import dev.backstop.internal.rules.Ending;
import dev.backstop.spi.Inbound;
import java.util.Optional;
import java.util.function.Predicate;

/** A message that is decoded, and perhaps run, but that has no turn and gets no outcome. */
public final class DetachedJob extends Job {
  private final Inbound message;

  /** Not decoded yet. */
  public DetachedJob(Inbound message) {
    this.message = message;
  }

  /** Empty unless it has been decoded. */
  public Optional<StepLookups.Subject> asSubjectOfLookups() {
    return Optional.ofNullable(decoded);
  }

  @Override
  public Inbound message() {
    return message;
  }

  @Override
  public boolean abandoned() {
    return false;
  }

  @Override
  protected void ended(Ending ending) {}

  @Override
  protected long position() {
    return 0;
  }

  @Override
  protected void offerFollowers(Predicate<Job> goOn) {}

  @Override
  protected void followersCommitted(int followers) {}
}
