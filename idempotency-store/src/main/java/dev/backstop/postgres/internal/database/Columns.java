package dev.backstop.postgres.internal.database;

import dev.backstop.Ordering;
import dev.backstop.spi.Labels;
import dev.backstop.triage.Risk;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the columns that several statements share. */
public final class Columns {
  private Columns() {}

  public static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, OffsetDateTime.class).toInstant();
  }

  public static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }

  /** A column of seconds; zero if it is null. */
  public static Duration age(ResultSet row, String column) throws SQLException {
    return Duration.ofMillis(Math.max(0, Math.round(row.getDouble(column) * 1000)));
  }

  public static String text(ResultSet row, String column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }

  /**
   * A message's reason, objection or stack trace for people; empty if it is null. The row must have
   * the message's {@code consumer_id} and {@code origin_hash}.
   */
  public static String shownText(ResultSet row, String column, Transaction tx) throws SQLException {
    String stored = row.getString(column);
    return stored == null ? "" : tx.codecOfMessage(row).showText(stored);
  }

  public static List<String> texts(ResultSet row, String column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  public static List<Long> ids(ResultSet row, String column) throws SQLException {
    return List.of((Long[]) row.getArray(column).getArray());
  }

  public static List<Risk> risks(ResultSet row, String column) throws SQLException {
    return texts(row, column).stream().map(Risk::ofLabel).toList();
  }

  public static Ordering ordering(ResultSet row) throws SQLException {
    return Labels.parse(Ordering.class, "ordering", row.getString("ordering"));
  }
}
