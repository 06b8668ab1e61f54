package dev.backstop.internal.run;

import dev.backstop.internal.rules.RehearsalOrder;
import dev.backstop.spi.Claim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The rehearsal of one key's dead letters, which belongs to one {@link RehearsalAttempt} at a time.
 */
public final class KeyRehearsal {
  final RehearsalOrder<Letter> order;

  /** The inbox rows that those which passed would have claimed. */
  final Map<UUID, Claim> claimed = new HashMap<>();

  /** Has a job, or else an obstacle. */
  record Letter(long id, @Nullable Job job, @Nullable String obstacle) {}

  KeyRehearsal(List<Letter> letters, boolean continues) {
    this.order = new RehearsalOrder<>(letters, continues);
  }

  /** Whether all have their results. */
  public boolean isOver() {
    return order.next().isEmpty();
  }
}
