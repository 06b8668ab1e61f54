package dev.backstop.postgres.internal.writes;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How far the commands that code builds for EXECUTE may reach. They cannot be read in advance, so
 * they may change any setting and call any function.
 */
enum DynamicSql {
  /** It builds none. */
  NONE,
  /** Each begins with words that show it not to be a SET for the session. */
  TRANSACTION,
  /** One may be any command. */
  SESSION;

  // Elsewhere the word is a column's name, a privilege, or part of CREATE TRIGGER.
  private static final Set<String> BEFORE_EXECUTE =
      Set.of(";", "begin", "then", "else", "loop", "query", "in", "for");
  private static final Set<String> BEFORE_COMMAND = Set.of("(", "format", "concat");
  private static final Pattern KNOWN_COMMAND =
      Pattern.compile(
          "(?:e?'|\\$\\w*\\$)\\s*(?:select|insert|update|delete|merge|with|create|alter|drop"
              + "|truncate|lock|notify|set\\s+local(?!\\s+(?:role|session)))\\b");

  /** For a statement, or the body of a function. */
  static DynamicSql in(List<String> tokens) {
    DynamicSql widest = NONE;
    for (int i = 0; i < tokens.size(); i++) {
      DynamicSql found = at(tokens, i);
      widest = found.compareTo(widest) > 0 ? found : widest;
    }
    return widest;
  }

  private static DynamicSql at(List<String> tokens, int i) {
    String token = tokens.get(i);
    if (token.equals("execute") && (i == 0 || BEFORE_EXECUTE.contains(tokens.get(i - 1)))) {
      boolean known =
          tokens.subList(i + 1, tokens.size()).stream()
              .dropWhile(BEFORE_COMMAND::contains)
              .limit(1)
              .anyMatch(command -> KNOWN_COMMAND.matcher(command).lookingAt());
      return known ? TRANSACTION : SESSION;
    }
    boolean blockOfDo =
        (i > 0 && tokens.get(i - 1).equals("do")) || (i > 2 && tokens.get(i - 3).equals("do"));
    return blockOfDo ? in(SqlText.tokens(unquoted(token))) : NONE;
  }

  /** Empty if the token is not a quote. */
  private static String unquoted(String token) {
    if (token.length() > 1 && token.startsWith("$")) {
      int tag = token.indexOf('$', 1) + 1;
      return token.substring(tag, token.length() - tag);
    }
    return token.startsWith("'") ? token.substring(1, token.length() - 1).replace("''", "'") : "";
  }
}
