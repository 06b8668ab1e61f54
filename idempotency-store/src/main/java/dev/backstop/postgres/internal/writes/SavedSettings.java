package dev.backstop.postgres.internal.writes;

import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What some settings were in one transaction before any handler could change them. */
final class SavedSettings {
  private static final String READ =
      "select name, current_setting(name, true), %s from unnest(cast(? as text[])) name"
          .formatted(Limits.valueBefore("name"));
  // A setting that nobody changed is left alone: it may not exist, or not be ours to set.
  private static final String RESTORE =
      """
      select set_config(name, in_session, false), set_config(name, in_transaction, true)
      from unnest(cast(? as text[]), cast(? as text[]), cast(? as text[]))
        saved (name, in_transaction, in_session)
      where current_setting(name, true) is distinct from in_transaction or in_session <> in_transaction""";
  // The right to restore the others may depend on these, so they go first, from the right.
  private static final List<String> IDENTITY = List.of("role", "session_authorization");

  private final List<Saved> saved = new ArrayList<>();

  private record Saved(String name, @Nullable String inTransaction, @Nullable String inSession) {}

  /** Reads those of the settings that it has not read yet. */
  void save(Connection connection, Collection<String> names) throws SQLException {
    if (names.isEmpty()) {
      return;
    }
    List<String> unread = new ArrayList<>(names);
    saved.forEach(setting -> unread.remove(setting.name()));
    if (unread.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = connection.prepareStatement(READ)) {
      statement.setObject(1, unread.toArray(String[]::new));
      try (ResultSet row = statement.executeQuery()) {
        while (row.next()) {
          String value = row.getString(2);
          String beforeLimits = row.getString(3);
          saved.add(
              new Saved(row.getString(1), value, beforeLimits == null ? value : beforeLimits));
        }
      }
    }
    saved.sort(Comparator.comparing(setting -> -IDENTITY.indexOf(setting.name())));
  }

  boolean isEmpty() {
    return saved.isEmpty();
  }

  /** The statement that puts them back, for the rest of the transaction and for the session. */
  Write restore() {
    return new Write(
        RESTORE,
        List.of(
            saved.stream().map(Saved::name).toArray(String[]::new),
            saved.stream().map(Saved::inTransaction).toArray(String[]::new),
            saved.stream().map(Saved::inSession).toArray(String[]::new)));
  }
}
