package dev.backstop.postgres.internal.writes;

import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.UNICODE_CHARACTER_CLASS;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings that a statement or a function's body may change. PostgreSQL cannot list custom
 * settings, and RESET ALL would undo how an application prepared its connections, so the names are
 * read from the SQL. Quotes are searched too, since they may hold code; a name too many only costs
 * time.
 *
 * @param lasting those of the names that the end of a transaction does not put back in time
 * @param computed whether it also changes a setting whose name it does not show
 * @param computedLasting whether such a change may outlast the transaction
 */
record SettingChanges(
    Set<String> names, Set<String> lasting, boolean computed, boolean computedLasting) {
  private static final SettingChanges NONE = new SettingChanges(Set.of(), Set.of(), false, false);
  // Backstop's own statements and the commit come after the handler's, in the same transaction.
  private static final Set<String> NEEDED_TO_COMMIT =
      Set.of("role", "session_authorization", "synchronous_commit");

  private static final Pattern ANY = pattern("set");
  private static final Pattern COMMAND =
      pattern(
          "(?:^|[;$']|\\b(?:begin|then|else|loop)\\b|\\*/|--[^\\n]*+\\n)\\s*+(?:re)?set\\s+"
              + "(?:(local)\\b\\s*|session\\b\\s*+(?!authorization|characteristics))?"
              + "([\\w$\"]++(?:\\s*+\\.\\s*+[\\w$\"]++)*+)");
  private static final Pattern COMPUTED_COMMAND =
      pattern("'(?:re)?set\\s+(?:(local)\\s+|session\\s+)?[\\w.]*+(?:%|'\\s*\\|\\|)");
  private static final Pattern FUNCTION =
      pattern("\\bset_config\"?\\s*\\((?:\\s*'{1,2}([\\w.$]+)'{1,2}(?:::text)?\\s*,)?");
  private static final Pattern LOCAL_ARGUMENT = pattern(",\\s*true\\s*$");
  private static final Pattern UNNAMED =
      pattern("\\b(?:update\\s+(?:pg_catalog\\.)?pg_settings|reset\\s+all)\\b");

  static SettingChanges in(String sql) {
    if (!ANY.matcher(sql).find()) {
      return NONE;
    }
    Set<String> names = new HashSet<>();
    Set<String> lasting = new HashSet<>();
    boolean computedLasting = UNNAMED.matcher(sql).find();
    boolean computed = computedLasting;
    for (Matcher command = COMMAND.matcher(sql); command.find(); ) {
      add(meantBy(command.group(2)), command.group(1) != null, names, lasting);
    }
    for (Matcher command = COMPUTED_COMMAND.matcher(sql); command.find(); ) {
      computed = true;
      computedLasting |= command.group(1) == null;
    }
    for (Matcher call = FUNCTION.matcher(sql); call.find(); ) {
      boolean local = LOCAL_ARGUMENT.matcher(arguments(sql, call.start())).find();
      if (call.group(1) != null) {
        add(meantBy(call.group(1)), local, names, lasting);
      } else {
        computed = true;
        computedLasting |= !local;
      }
    }
    return new SettingChanges(Set.copyOf(names), Set.copyOf(lasting), computed, computedLasting);
  }

  private static void add(
      List<String> found, boolean local, Set<String> names, Set<String> lasting) {
    names.addAll(found);
    found.stream().filter(name -> !local || NEEDED_TO_COMMIT.contains(name)).forEach(lasting::add);
  }

  /** Some forms of SET have words of their own in place of a name. */
  private static List<String> meantBy(String word) {
    String name = word.replaceAll("[\"\\s]", "").toLowerCase(Locale.ROOT);
    return switch (name) {
      case "all", "constraints", "transaction" -> List.of();
      case "time" -> List.of("timezone");
      case "schema" -> List.of("search_path");
      case "names" -> List.of("client_encoding");
      case "xml" -> List.of("xmloption");
      case "session", "session_authorization" ->
          List.of(
              "session_authorization",
              "role",
              "default_transaction_isolation",
              "default_transaction_read_only",
              "default_transaction_deferrable");
      default -> List.of(name);
    };
  }

  /** The text between the next parenthesis and its partner. */
  private static String arguments(String sql, int from) {
    int open = sql.indexOf('(', from);
    int depth = 0;
    for (int at = open; at < sql.length(); at++) {
      depth += sql.charAt(at) == '(' ? 1 : sql.charAt(at) == ')' ? -1 : 0;
      if (depth == 0) {
        return sql.substring(open + 1, at);
      }
    }
    return "";
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, CASE_INSENSITIVE | UNICODE_CHARACTER_CLASS);
  }
}
