package dev.backstop.postgres.internal.database;

import java.time.Duration;

/**
 * How long a transaction may wait for a lock, and last. Past {@code total} its own process cuts the
 * connection; soon after, any other instance terminates it.
 */
public record Limits(Duration lock, Duration total) {
  /** For bookkeeping that touches a bounded number of rows. */
  public static final Limits SHORT = new Limits(Duration.ofSeconds(2), Duration.ofSeconds(10));

  /** For reading a whole table. */
  public static final Limits LONG = new Limits(Duration.ofSeconds(10), Duration.ofMinutes(2));

  /** The statement that applies them to the current transaction alone, as PgBouncer requires. */
  public String statement() {
    return "select set_config('application_name', 'backstop limit="
        + total.toMillis()
        + "ms', true),"
        + " set_config('backstop.began', 'on', true),"
        + " set_config('lock_timeout', '"
        + Math.max(1, lock.toMillis())
        + "', true),"
        + " set_config('statement_timeout', '"
        + total.toMillis() * 9 / 10
        + "', true),"
        // Acknowledging a commit that is not on disk would lose the message.
        + " case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) end";
  }
}
