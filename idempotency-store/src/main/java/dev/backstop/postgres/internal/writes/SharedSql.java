package dev.backstop.postgres.internal.writes;

import java.util.List;
import java.util.Set;

/** Says which of a handler's SQL may run in a transaction that other messages share. */
public final class SharedSql {
  // Others may make what lasts until the commit, such as a temporary table or a cursor. A rollback
  // by name could find an earlier message's savepoint, and undo that message.
  private static final Set<String> VERBS =
      Set.of(
          "select",
          "insert",
          "update",
          "delete",
          "merge",
          "with",
          "call",
          "values",
          "table",
          "copy",
          "lock",
          "notify",
          "set",
          "reset",
          "show",
          "savepoint",
          "release");

  private SharedSql() {}

  /** Whether statements that nobody has seen could reach code that needs its own transaction. */
  public static boolean allowsHiddenSql(Catalog catalog) {
    return !catalog.code.triggersNeedOwnTransaction();
  }

  static boolean allows(SqlText text, Catalog catalog) {
    for (List<String> words : text.statements()) {
      if (!VERBS.contains(words.get(0))) {
        return false;
      }
    }
    return !catalog.code.needsOwnTransaction(text);
  }
}
