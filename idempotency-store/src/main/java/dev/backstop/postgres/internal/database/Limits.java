package dev.backstop.postgres.internal.database;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;

/**
 * How long a transaction may wait for a lock, and last. Past {@code total} its own process cuts the
 * connection; soon after, any other instance terminates it.
 */
public record Limits(Duration lock, Duration total) {
  /** For bookkeeping that touches a bounded number of rows. */
  public static final Limits SHORT = new Limits(Duration.ofSeconds(2), Duration.ofSeconds(10));

  /** For reading a whole table. */
  public static final Limits LONG = new Limits(Duration.ofSeconds(10), Duration.ofMinutes(2));

  private static final List<String> SETTINGS =
      List.of("application_name", "lock_timeout", "statement_timeout", "synchronous_commit");
  private static final String KEEP_VALUES =
      SETTINGS.stream()
          .map(name -> "current_setting('" + name + "')")
          .collect(joining(", ", "set_config('backstop.before', cast(array[", "] as text), true)"));

  /**
   * SQL for what the session had before {@link #statement} hid it; null for other settings.
   *
   * @param name SQL for the setting's name
   */
  public static String valueBefore(String name) {
    return "(cast(nullif(current_setting('backstop.before', true), '') as text[]))[array_position(array['%s'], %s)]"
        .formatted(String.join("', '", SETTINGS), name);
  }

  /** Never zero, which would mean no limit. */
  long lockMillis() {
    return Math.max(1, lock.toMillis());
  }

  /** The statement that applies them to the current transaction alone, as PgBouncer requires. */
  public String statement() {
    return "select "
        + KEEP_VALUES
        + ", set_config('application_name', 'backstop limit="
        + total.toMillis()
        + "ms', true),"
        + " set_config('backstop.began', 'on', true),"
        + " set_config('lock_timeout', '"
        + lockMillis()
        + "', true),"
        + " set_config('statement_timeout', '"
        + total.toMillis() * 9 / 10
        + "', true),"
        // Acknowledging a commit that is not on disk would lose the message.
        + " case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) end";
  }
}
