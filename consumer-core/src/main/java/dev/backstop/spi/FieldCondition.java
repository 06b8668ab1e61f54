package dev.backstop.spi;

import dev.backstop.triage.TriageException;
import dev.backstop.triage.TriageException.Problem;
import java.util.ArrayList;
import java.util.List;

/**
 * One condition on a field of a JSON payload, written as {@code customer.id=c55}.
 *
 * @param path the names of the fields, from the outermost
 */
public record FieldCondition(List<String> path, String value) {
  private static final int MAX_LENGTH = 2000;
  private static final int MAX_DEPTH = 16;

  /**
   * Reads a condition. A backslash makes the next character part of a name.
   *
   * @throws TriageException saying how to write it, without repeating what may be personal data
   */
  public static FieldCondition parse(String text) {
    require(text.length() <= MAX_LENGTH, "is longer than 2,000 characters");
    require(!text.startsWith("$."), "starts with '$.'; leave that out");
    List<String> path = new ArrayList<>();
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\\' && i + 1 < text.length()) {
        name.append(text.charAt(++i));
      } else if (c == '.' || c == '=') {
        require(!name.isEmpty(), "has an empty field name");
        path.add(name.toString());
        name.setLength(0);
        if (c == '=') {
          require(!text.startsWith("==", i), "has '=='");
          require(text.charAt(i - 1) != ' ', "has a space before its '='");
          require(path.size() <= MAX_DEPTH, "names more than 16 fields");
          return new FieldCondition(List.copyOf(path), unquoted(text.substring(i + 1)));
        }
      } else {
        require("!<>~".indexOf(c) < 0, "can only test for equality");
        require(
            "[]*".indexOf(c) < 0,
            "has a bracket or star; lines.0.sku is the first of an array, and lines.sku any");
        name.append(c);
      }
    }
    throw invalid("has no '='");
  }

  /** The condition without its value, for the audit trail. */
  public String withoutValue() {
    return String.join(".", path) + "=(" + value.length() + " characters)";
  }

  /** People copy a string from a payload together with its quotes. */
  private static String unquoted(String value) {
    return value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"")
        ? value.substring(1, value.length() - 1)
        : value;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw invalid(otherwise);
    }
  }

  private static TriageException invalid(String why) {
    return new TriageException(
        Problem.INVALID, "a 'where' condition " + why + "; write it like customer.id=c55");
  }
}
