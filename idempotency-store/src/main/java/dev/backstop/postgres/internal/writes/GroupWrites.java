package dev.backstop.postgres.internal.writes;

import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The queued writes of the messages in one transaction. Between two messages it puts what a commit
 * would do there: the deferred checks run, and settings go back to what they were. Where the
 * catalog and the statements show neither, it adds nothing.
 */
public final class GroupWrites {
  // Fewer would not repay a look at their table.
  private static final int LONG_RUN = 16;
  private static final Pattern TABLE =
      Pattern.compile(
          UserCode.CHANGED_TABLE, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);
  // What follows "do update" and "for update", and Backstop's own table, where rows are only added.
  private static final Set<String> NO_SHARED_TABLE =
      Set.of("set", "of", "skip", "nowait", "outbox");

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

  /** Whether one of them may swallow the errors by which a group is made to give way. */
  public boolean catchErrors(Catalog catalog) {
    return texts.values().stream().anyMatch(catalog.code::catchesLockErrors);
  }

  /** The lower-case names of the tables that they change, as far as their text shows. */
  public Set<String> tables() {
    return texts.keySet().stream()
        .flatMap(sql -> TABLE.matcher(sql).results())
        .map(found -> found.group(1).toLowerCase(Locale.ROOT))
        .filter(name -> !NO_SHARED_TABLE.contains(name))
        .collect(Collectors.toSet());
  }

  /** Whether they may leave a setting behind that cannot be put back. */
  public boolean spoilSession(Catalog catalog) {
    return texts.values().stream().anyMatch(catalog.code::spoilsSession);
  }

  /** For each message, all that is to run for it before the commit. None of it has run yet. */
  public List<List<Write>> inOrder(Connection connection, Catalog catalog) throws SQLException {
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

    List<List<Write>> all = new ArrayList<>(messages.size());
    Map<String, Boolean> plain = new HashMap<>();
    for (int i = 0; i < messages.size(); i++) {
      List<Write> after = List.of();
      if (i == messages.size() - 1) {
        // No statement timeout applies to a commit, so it is left only what needs it.
        after = settings.isEmpty() && catalog.code.deferredTriggersWrite() ? List.of() : end;
      } else if (!between.isEmpty() && !nextOnlyAddsRows(i, connection, plain)) {
        after = between;
      }
      all.add(joined(messages.get(i), after));
    }
    if (catchErrors(catalog)) {
      all.set(0, joined(catalog.liftLockTimeout, all.get(0)));
    }
    return all;
  }

  private static List<Write> joined(List<Write> first, List<Write> then) {
    return then.isEmpty() ? first : Stream.concat(first.stream(), then.stream()).toList();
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
