package dev.backstop.postgres.internal.writes;

import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Topology;
import dev.backstop.spi.Write;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * PL/pgSQL that catches a lock timeout, a deadlock or a cancellation goes on without its write. So
 * it must not meet one that only Backstop's limits, or another message's locks, have caused.
 */
final class CaughtLockErrors {
  /** Gives the transaction the session's lock timeout. No catch-all catches the other limit. */
  private static final Write LIFT_LOCK_TIMEOUT =
      new Write(
          "select set_config('lock_timeout', %s, true)"
              .formatted(Limits.valueBefore("'lock_timeout'")),
          List.of());

  private static final Pattern HANDLER =
      Pattern.compile(
          "\\b(?:when|or)\\b\\s*+\"?(?:others|lock_not_available|object_not_in_prerequisite_state"
              + "|deadlock_detected|transaction_rollback|query_canceled|operator_intervention"
              + "|sqlstate\\s*+(?:e?'++|\\$\\w*+\\$)(?:55|40|57)\\w++)\\b",
          Pattern.CASE_INSENSITIVE);

  private CaughtLockErrors() {}

  /** The statements that take Backstop's lock timeout away, on every server. */
  static List<Write> liftLockTimeout(Topology topology) {
    return Stream.concat(
            topology.remoteLockTimeout("default").stream().map(sql -> new Write(sql, List.of())),
            Stream.of(LIFT_LOCK_TIMEOUT))
        .toList();
  }

  /** Whether a statement or a function's body may catch one. */
  static boolean in(String sql) {
    return HANDLER.matcher(sql).find();
  }
}
