package dev.backstop.postgres.internal.writes;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a scan of a handler's SQL found, outside its quotes and comments.
 *
 * @param statements the lower-case words of each statement
 * @param body the text without its trailing semicolons and comments
 * @param complete false if a quote, a comment or a parenthesis is left open
 * @param typedByPlace the placeholders that stand alone as a column's value or in a comparison
 * @param references see {@link UserCode#references}
 */
record SqlText(
    List<List<String>> statements,
    int placeholders,
    String body,
    boolean complete,
    BitSet typedByPlace,
    SettingChanges settings,
    Set<String> references,
    boolean catchesLockErrors,
    DynamicSql dynamicSql) {
  // In characters of SQL, each of which takes several bytes once it is split into words.
  private static final int CACHE_SIZE = 500_000;
  private static final int ENTRY_SIZE = 100;
  private static final AtomicInteger CACHED = new AtomicInteger();
  private static final int LONGEST_CACHED = 10_000;
  private static final Map<String, SqlText> CACHE = new ConcurrentHashMap<>();
  private static final Set<String> ENDS_TRANSACTION = Set.of("commit", "end", "abort", "rollback");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*)?\\$");
  private static final Pattern READ_ONLY_ON =
      Pattern.compile("(?i)\\btransaction_read_only\\W+(?:to\\W+)?(?:on|true|yes|1)\\b");
  private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/|--[^\\n]*+", Pattern.DOTALL);

  /**
   * The text to search for patterns. A comment may split one, and what looks like a comment may be
   * inside a quote, so it has the SQL both with and without them.
   */
  static String searchable(String sql) {
    String bare = COMMENT.matcher(sql).replaceAll(" ");
    return bare.equals(sql) ? sql : sql + "\n;" + bare;
  }

  static SqlText of(String sql) {
    SqlText text = CACHE.get(sql);
    if (text == null) {
      text = scan(sql);
      if (sql.length() <= LONGEST_CACHED) {
        if (CACHED.addAndGet(sql.length() + ENTRY_SIZE) > CACHE_SIZE) {
          CACHE.clear();
          CACHED.set(0);
        }
        CACHE.put(sql, text);
      }
    }
    return text;
  }

  /** Its words, quotes and signs in lower case, up to a quote or a comment that is left open. */
  static List<String> tokens(String sql) {
    List<String> tokens = new ArrayList<>();
    int at = 0;
    while (at < sql.length()) {
      int next = endOfToken(sql, at);
      if (next < 0) {
        break;
      } else if (!isSpace(sql, at)) {
        tokens.add(sql.substring(at, next).toLowerCase(Locale.ROOT));
      }
      at = next;
    }
    return tokens;
  }

  boolean endsTransaction() {
    for (List<String> words : statements) {
      String first = words.get(0);
      boolean toSavepoint = first.equals("rollback") && words.contains("to");
      if ((ENDS_TRANSACTION.contains(first) && !toSavepoint)
          || (first.equals("prepare") && words.indexOf("transaction") == 1)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it makes its transaction read-only, which cannot be undone. */
  boolean forbidsWriting() {
    for (List<String> words : statements) {
      if (words.get(0).equals("set")
          && !words.contains("characteristics")
          && Collections.indexOfSubList(words, List.of("read", "only")) > 0) {
        return true;
      }
    }
    return settings.names().contains("transaction_read_only") && READ_ONLY_ON.matcher(body).find();
  }

  private static SqlText scan(String sql) {
    List<List<String>> statements = new ArrayList<>();
    List<String> words = new ArrayList<>();
    List<String> tokens = new ArrayList<>();
    int depth = 0;
    int endOfBody = 0;
    int at = 0;
    while (at >= 0 && at < sql.length()) {
      char c = sql.charAt(at);
      int next = endOfToken(sql, at);
      if (next < 0) {
        endOfBody = sql.length();
      } else if (c == ';') {
        tokens.add(";");
        statements = withLast(statements, words);
        words = new ArrayList<>();
      } else if (!isSpace(sql, at)) {
        endOfBody = next;
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        String token = sql.substring(at, next).toLowerCase(Locale.ROOT);
        tokens.add(token);
        if (isWordStart(c) && sql.charAt(next - 1) != '\'') {
          words.add(token);
        }
      }
      at = next;
    }
    String searchable = searchable(sql);
    return new SqlText(
        withLast(statements, words),
        Collections.frequency(tokens, "?"),
        sql.substring(0, endOfBody),
        at >= 0 && depth == 0,
        typedByPlace(tokens),
        SettingChanges.in(searchable),
        UserCode.references(searchable),
        CaughtLockErrors.in(searchable),
        DynamicSql.in(tokens));
  }

  private static BitSet typedByPlace(List<String> tokens) {
    BitSet typed = new BitSet();
    Deque<Boolean> inList = new ArrayDeque<>();
    boolean afterList = false;
    int placeholder = 0;
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      String before = i > 0 ? tokens.get(i - 1) : "";
      String after =
          i + 1 < tokens.size() && !tokens.get(i + 1).equals(";") ? tokens.get(i + 1) : ")";
      if (token.equals("(")) {
        inList.push(
            before.equals("values") || before.equals("in") || (afterList && before.equals(",")));
      } else if (token.equals("?")) {
        boolean ends = after.equals(",") || after.equals(")");
        boolean listed =
            Objects.equals(inList.peek(), true) && (before.equals("(") || before.equals(","));
        boolean compared =
            before.equals("=") || (before.equals(">") && i > 1 && tokens.get(i - 2).equals("<"));
        typed.set(
            placeholder++,
            (listed && ends) || (compared && (ends || isWordStart(after.charAt(0)))));
      }
      afterList =
          token.equals(")") ? Objects.equals(inList.poll(), true) : afterList && token.equals(",");
    }
    return typed;
  }

  private static List<List<String>> withLast(List<List<String>> statements, List<String> words) {
    if (!words.isEmpty()) {
      statements.add(words);
    }
    return statements;
  }

  /** Where the token that starts at {@code at} ends, or -1 if it never does. */
  private static int endOfToken(String sql, int at) {
    char c = sql.charAt(at);
    if (c == '\'' || c == '"') {
      return endOfQuote(sql, at, false);
    } else if (sql.regionMatches(true, at, "e'", 0, 2)) {
      return endOfQuote(sql, at + 1, true);
    } else if (sql.startsWith("--", at)) {
      return endOfRun(sql, at, next -> next != '\n' && next != '\r');
    } else if (sql.startsWith("/*", at)) {
      return endOfComment(sql, at);
    } else if (sql.startsWith("??", at)) {
      return at + 2; // the driver's escape for an operator
    } else if (isWordStart(c)) {
      return endOfRun(sql, at, next -> isWordStart(next) || Character.isDigit(next) || next == '$');
    } else if (c == '$') {
      Matcher tag = DOLLAR_QUOTE.matcher(sql).region(at, sql.length());
      if (tag.lookingAt()) {
        int close = sql.indexOf(tag.group(), tag.end());
        return close < 0 ? -1 : close + tag.group().length();
      }
    }
    return at + 1;
  }

  private static int endOfQuote(String sql, int at, boolean backslashEscapes) {
    char quote = sql.charAt(at);
    for (int i = at + 1; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if ((backslashEscapes && c == '\\')
          || (c == quote && i + 1 < sql.length() && sql.charAt(i + 1) == quote)) {
        i++;
      } else if (c == quote) {
        return i + 1;
      }
    }
    return -1;
  }

  private static int endOfComment(String sql, int at) {
    int depth = 0;
    for (int i = at; i < sql.length(); i++) {
      if (sql.startsWith("/*", i)) {
        depth++;
        i++;
      } else if (sql.startsWith("*/", i)) {
        i++;
        if (--depth == 0) {
          return i + 1;
        }
      }
    }
    return -1;
  }

  private static int endOfRun(String sql, int at, Predicate<Character> goesOn) {
    int end = at;
    while (end < sql.length() && goesOn.test(sql.charAt(end))) {
      end++;
    }
    return end;
  }

  private static boolean isSpace(String sql, int at) {
    return Character.isWhitespace(sql.charAt(at))
        || sql.startsWith("--", at)
        || sql.startsWith("/*", at);
  }

  private static boolean isWordStart(char c) {
    return Character.isLetter(c) || c == '_';
  }
}
