package dev.backstop.postgres.internal.writes;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the database's functions, rules and triggers could carry from one message to the next. A
 * statement reaches them by name: through the functions that it calls and the tables that it
 * changes.
 */
final class UserCode {
  /** A pattern whose one group is the name of a table that is written to. */
  static final String CHANGED_TABLE =
      "\\b(?:into|update|delete\\s+from)\\s+(?:only\\s+)?(?:[\\w$\"]++\\.)?\"?([\\w$]+)";

  private static final Pattern REFERENCE =
      Pattern.compile(
          CHANGED_TABLE + "|\\b([\\w$]++)\"?\\s*+\\(",
          Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);
  // Other names are not among a statement's references, and PostgreSQL cuts long ones short.
  private static final Pattern FOLLOWED_NAME =
      Pattern.compile("[\\w$]{1,62}", Pattern.UNICODE_CHARACTER_CLASS);
  private static final String ANYWHERE = "*"; // no followed name
  private static final Pattern ON_COMMIT =
      Pattern.compile("\\bon\\s+commit\\s+(?:drop|delete)\\b", Pattern.CASE_INSENSITIVE);
  private static final Pattern MAY_WRITE =
      Pattern.compile(
          "\\b(?:insert|update|delete|merge|perform|call|execute)\\b", Pattern.CASE_INSENSITIVE);

  private final Set<String> settings = new HashSet<>();
  private final Set<String> lastingSettings = new HashSet<>();
  private final Set<String> needOwnTransaction;
  private final Set<String> spoilSession;
  private final Set<String> catchLockErrors;
  private final boolean anyStatementMayCatch;
  private final boolean deferredTriggersWrite;
  private final boolean triggersNeedOwnTransaction;

  /** A function, or a rule under the name of its table. */
  record Function(String name, String body) {}

  record Trigger(String table, String function, boolean deferrable) {}

  /**
   * A way to a table or a function that SQL does not spell out, such as a partition or a cascade.
   *
   * @param source null if any statement may take it
   */
  record Link(String target, @Nullable String source) {}

  UserCode(List<Function> functions, List<Trigger> triggers, Set<Link> links) {
    Map<String, Set<String>> reachedFrom = new HashMap<>();
    Set<String> needingOwn = new HashSet<>();
    Set<String> spoiling = new HashSet<>();
    Set<String> catching = new HashSet<>();
    Set<String> buildingSql = new HashSet<>();
    for (Function function : functions) {
      String body = SqlText.searchable(function.body());
      references(body).forEach(name -> link(reachedFrom, name, function.name()));
      if (CaughtLockErrors.in(body)) {
        catching.add(function.name());
      }
      SettingChanges changes = SettingChanges.in(body);
      settings.addAll(changes.names());
      lastingSettings.addAll(changes.lasting());
      DynamicSql dynamic = DynamicSql.in(SqlText.tokens(function.body()));
      if (changes.computed() || dynamic != DynamicSql.NONE || ON_COMMIT.matcher(body).find()) {
        needingOwn.add(function.name());
      }
      if (dynamic != DynamicSql.NONE) {
        buildingSql.add(function.name());
      }
      if (changes.computedLasting() || dynamic == DynamicSql.SESSION) {
        spoiling.add(function.name());
      }
    }
    triggers.forEach(trigger -> link(reachedFrom, trigger.function(), trigger.table()));

    // Only a real commit goes on deferring while it runs what was deferred.
    List<Trigger> deferrable = triggers.stream().filter(Trigger::deferrable).toList();
    Set<String> deferring = reaching(deferrable.stream().map(Trigger::table).toList(), reachedFrom);
    Map<String, String> bodies =
        functions.stream()
            .collect(Collectors.toMap(Function::name, Function::body, (a, b) -> a + ";" + b));
    boolean write = false;
    for (Trigger trigger : deferrable) {
      String body = SqlText.searchable(bodies.getOrDefault(trigger.function(), ""));
      write |= MAY_WRITE.matcher(body).find();
      if (!Collections.disjoint(references(body), deferring)) {
        needingOwn.add(trigger.table());
      }
    }
    this.deferredTriggersWrite = write;
    this.needOwnTransaction = reaching(needingOwn, reachedFrom);
    this.spoilSession = reaching(spoiling, reachedFrom);

    // A swallowed error loses a write in silence, so here whatever cannot be ruled out counts.
    if (!catching.isEmpty()) {
      catching.addAll(buildingSql);
    }
    links.forEach(
        each ->
            link(reachedFrom, each.target(), Objects.requireNonNullElse(each.source(), ANYWHERE)));
    this.catchLockErrors = reaching(catching, reachedFrom);
    this.anyStatementMayCatch =
        !catchLockErrors.stream().allMatch(FOLLOWED_NAME.asMatchPredicate());
    this.triggersNeedOwnTransaction =
        anyStatementMayCatch
            || triggers.stream()
                .map(Trigger::table)
                .anyMatch(
                    table -> needOwnTransaction.contains(table) || catchLockErrors.contains(table));
  }

  /** The lower-case names of the functions that SQL may call and the tables that it may change. */
  static Set<String> references(String sql) {
    return REFERENCE
        .matcher(sql)
        .results()
        .map(found -> found.group(found.group(1) != null ? 1 : 2).toLowerCase(Locale.ROOT))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The settings that any function may change. */
  Set<String> settings() {
    return settings;
  }

  /** Those of them that are {@link SettingChanges#lasting}. */
  Set<String> lastingSettings() {
    return lastingSettings;
  }

  /** If none does, running them before the commit is the same as running them in it. */
  boolean deferredTriggersWrite() {
    return deferredTriggersWrite;
  }

  /** Whether only the end of a transaction keeps this statement and other messages apart. */
  boolean needsOwnTransaction(SqlText statement) {
    return statement.settings().computed()
        || reaches(statement, needOwnTransaction)
        || catchesLockErrors(statement);
  }

  /** Whether a plain write to some table {@link #needsOwnTransaction needs its own transaction}. */
  boolean triggersNeedOwnTransaction() {
    return triggersNeedOwnTransaction;
  }

  /** See {@link CaughtLockErrors}. */
  boolean catchesLockErrors(SqlText statement) {
    return statement.catchesLockErrors()
        || anyStatementMayCatch
        || reaches(statement, catchLockErrors)
        || (statement.dynamicSql() != DynamicSql.NONE && catchesLockErrors());
  }

  /** Whether any function does. */
  boolean catchesLockErrors() {
    return !catchLockErrors.isEmpty();
  }

  /** Whether only the end of the connection keeps its traces from the next message. */
  boolean spoilsSession(SqlText statement) {
    return statement.settings().computedLasting()
        || statement.dynamicSql() == DynamicSql.SESSION
        || reaches(statement, spoilSession);
  }

  private static boolean reaches(SqlText statement, Set<String> names) {
    return !names.isEmpty() && !Collections.disjoint(names, statement.references());
  }

  private static void link(Map<String, Set<String>> reachedFrom, String target, String source) {
    reachedFrom.computeIfAbsent(target, name -> new HashSet<>()).add(source);
  }

  /** These names, and every name from which one of them can be reached. */
  private static Set<String> reaching(
      Collection<String> targets, Map<String, Set<String>> reachedFrom) {
    Set<String> found = new HashSet<>();
    for (Deque<String> next = new ArrayDeque<>(targets); !next.isEmpty(); ) {
      String name = next.remove();
      if (found.add(name)) {
        next.addAll(reachedFrom.getOrDefault(name, Set.of()));
      }
    }
    return found;
  }
}
