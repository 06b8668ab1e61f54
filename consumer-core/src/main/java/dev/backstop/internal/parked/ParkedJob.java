package dev.backstop.internal.parked;

import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.rules.ParkedOrder;
import dev.backstop.internal.run.Job;
import dev.backstop.spi.Inbound;
import java.util.function.BiConsumer;

/** The turn of a message that was read under a lease. */
final class ParkedJob extends Job implements ParkedOrder.Member {
  private final Inbound.Parked message;
  private final Pauses pauses;
  private final BiConsumer<ParkedJob, Ending> onEnd;

  ParkedJob(Inbound.Parked message, Pauses pauses, BiConsumer<ParkedJob, Ending> onEnd) {
    this.message = message;
    this.pauses = pauses;
    this.onEnd = onEnd;
  }

  @Override
  public Inbound.Parked message() {
    return message;
  }

  @Override
  public boolean abandoned() {
    return pauses.stopping();
  }

  @Override
  protected void ended(Ending ending) {
    onEnd.accept(this, ending);
  }
}
