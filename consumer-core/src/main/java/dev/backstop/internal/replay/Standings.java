package dev.backstop.internal.replay;

import dev.backstop.internal.run.TraceFinder;
import dev.backstop.spi.RawMessage;
import dev.backstop.triage.Standing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says how records stand that were read again from the broker. */
@FunctionalInterface
public interface Standings {
  /** See {@link TraceFinder#standings}. */
  List<Standing> of(List<RawMessage> records, @Nullable Long checkpoint)
      throws InterruptedException;
}
