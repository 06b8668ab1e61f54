package dev.backstop.postgres.internal.triage;

import dev.backstop.Ordering;
import dev.backstop.triage.Page;
import dev.backstop.triage.Risk;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads the columns that several statements share. */
final class Rows {
  private Rows() {}

  static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, OffsetDateTime.class).toInstant();
  }

  static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }

  /** A column of seconds; zero if it is null. */
  static Duration age(ResultSet row, String column) throws SQLException {
    return Duration.ofMillis(Math.max(0, Math.round(row.getDouble(column) * 1000)));
  }

  static String text(ResultSet row, String column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }

  static List<String> texts(ResultSet row, String column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  static List<Long> ids(ResultSet row, String column) throws SQLException {
    return List.of((Long[]) row.getArray(column).getArray());
  }

  static List<Risk> risks(ResultSet row, String column) throws SQLException {
    return texts(row, column).stream().map(Risk::ofLabel).toList();
  }

  static Ordering ordering(ResultSet row) throws SQLException {
    return Ordering.valueOf(constant(row.getString("ordering")));
  }

  /** The name of the enum constant with this label. */
  static String constant(String label) {
    return label.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  /** Cuts a page from rows that were read with a limit of one more. */
  static <T> Page<T> page(List<T> rows, int limit, ToLongFunction<T> id) {
    return rows.size() <= limit
        ? new Page<>(List.copyOf(rows), OptionalLong.empty())
        : new Page<>(
            List.copyOf(rows.subList(0, limit)),
            OptionalLong.of(id.applyAsLong(rows.get(limit - 1))));
  }
}
