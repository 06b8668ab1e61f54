package dev.backstop.postgres.internal.writes;

import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The queued writes of the messages in one transaction. Between two messages it puts what a commit
 * would do there: the deferred checks run, and settings go back to what they were. Where the
 * catalog and the statements show neither, it adds nothing.
 */
public final class GroupWrites {
  // Fewer would not repay a look at their table.
  private static final int LONG_RUN = 16;

  private final List<List<Write>> messages;
  private final Map<String, SqlText> texts = new HashMap<>();

  /** Takes each message's writes, of which it must have some. */
  public GroupWrites(List<List<Write>> messages) {
    this.messages = messages;
    for (List<Write> writes : messages) {
      for (Write write : writes) {
        texts.computeIfAbsent(write.sql(), SqlText::of);
      }
    }
  }

  /** Whether one transaction can keep the messages apart. */
  public boolean canShareTransaction(Catalog catalog) {
    return messages.size() < 2
        || (catalog.constraints.restorable()
            && texts.values().stream().noneMatch(catalog.code::needsOwnTransaction));
  }

  /** Whether they may leave a setting behind that cannot be put back. */
  public boolean spoilSession(Catalog catalog) {
    return texts.values().stream().anyMatch(catalog.code::spoilsSession);
  }

  /** All that is to run before the commit, in order. The connection has run none of it yet. */
  public List<Write> inOrder(Connection connection, Catalog catalog) throws SQLException {
    SavedSettings settings = new SavedSettings();
    settings.save(connection, settingsToRestore(catalog.code));
    DeferredConstraints constraints = catalog.constraints;
    List<Write> end = new ArrayList<>();
    if (constraints.any()) {
      end.add(DeferredConstraints.CHECK_NOW);
    }
    if (!settings.isEmpty()) {
      end.add(settings.restore()); // after the checks, which may read the message's settings
    }
    List<Write> between = new ArrayList<>(end);
    between.addAll(constraints.asDeclared());

    List<Write> all = new ArrayList<>();
    if (texts.values().stream().anyMatch(catalog.code::catchesLockErrors)) {
      all.add(CaughtLockErrors.LIFT_LOCK_TIMEOUT);
    }
    Map<String, Boolean> plain = new HashMap<>();
    for (int i = 0; i < messages.size(); i++) {
      all.addAll(messages.get(i));
      if (i == messages.size() - 1) {
        // No statement timeout applies to a commit, so it is left only what needs it.
        all.addAll(settings.isEmpty() && catalog.code.deferredTriggersWrite() ? List.of() : end);
      } else if (!between.isEmpty() && !nextOnlyAddsRows(i, connection, plain)) {
        all.addAll(between);
      }
    }
    return all;
  }

  private Set<String> settingsToRestore(UserCode code) {
    boolean shared = messages.size() > 1;
    Set<String> names = new HashSet<>(shared ? code.settings() : code.lastingSettings());
    for (SqlText text : texts.values()) {
      names.addAll(shared ? text.settings().names() : text.settings().lasting());
    }
    return names;
  }

  /**
   * Whether this message and the next only insert plain rows into one table. That runs no user's
   * code, and the later rows cannot make the earlier ones valid, so their checks may wait together.
   */
  private boolean nextOnlyAddsRows(int index, Connection connection, Map<String, Boolean> plain)
      throws SQLException {
    String sql = messages.get(index).get(0).sql();
    if (messages.size() < LONG_RUN || !isOnly(sql, index) || !isOnly(sql, index + 1)) {
      return false;
    }
    Boolean known = plain.get(sql);
    if (known == null) {
      known = PlainInsert.shareable(sql, connection).isPresent();
      plain.put(sql, known);
    }
    return known;
  }

  private boolean isOnly(String sql, int index) {
    return messages.get(index).stream().allMatch(write -> write.sql().equals(sql));
  }
}
