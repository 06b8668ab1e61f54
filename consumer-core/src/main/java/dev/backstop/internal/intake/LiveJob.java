package dev.backstop.internal.intake;

import dev.backstop.Ordering;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.run.Job;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Subject;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A delivery's turn. The fields without a modifier are guarded by the lock of {@link Lanes}. */
final class LiveJob extends Job {
  final Delivery delivery;
  final UUID keyHash;
  final long size;
  private final Environment env;
  private final Lanes lanes;
  private final boolean keyless;

  @Nullable LiveJob behind;
  long place;
  boolean admitted;
  boolean mustPark;

  LiveJob(Environment env, Lanes lanes, Delivery delivery) {
    super(delivery.message());
    Ordering ordering = env.settings().registration().ordering();
    this.env = env;
    this.lanes = lanes;
    this.delivery = delivery;
    this.size = delivery.message().size();
    this.keyHash = env.hashes().key(delivery.message(), ordering);
    this.keyless = ordering == Ordering.NONE || delivery.message().key() == null;
  }

  @Override
  public UUID originHash() {
    return keyless ? keyHash : env.hashes().origin(delivery.message());
  }

  @Override
  public Subject.Live subject() {
    return new Subject.Live(delivery.message(), originHash(), keyHash);
  }

  @Override
  public Subject.@Nullable Parked parked() {
    return null;
  }

  @Override
  protected boolean fenced() {
    return false;
  }

  @Override
  protected boolean abandoned() {
    return env.brakes().stopping() || delivery.revoked();
  }

  @Override
  protected void ended(Ending ending) {
    lanes.ended(this, 1, ending);
  }
}
