package dev.backstop.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces <code>${NAME}</code> in one parsed value, so a variable cannot change the structure. */
final class EnvironmentVariables {
  private static final Pattern REFERENCE =
      Pattern.compile(
          "\\$\\$\\{|\\$\\{(?:([A-Za-z_][A-Za-z0-9_]*)(?::-?((?:[^}$]|\\$(?!\\{))*+))?})?");

  private EnvironmentVariables() {}

  /**
   * Returns the text with its variables replaced.
   *
   * @throws IllegalArgumentException naming every variable that is missing
   */
  static String substitute(String text, Map<String, String> environment) {
    List<String> missing = new ArrayList<>();
    String result =
        REFERENCE
            .matcher(text)
            .replaceAll(
                reference -> {
                  if (reference.group().equals("$${")) {
                    return "\\${";
                  }
                  String name = reference.group(1);
                  if (name == null) {
                    throw new IllegalArgumentException(
                        "write a variable as ${NAME} or ${NAME:-default}, and a literal ${ as $${");
                  }
                  String value = environment.getOrDefault(name, "");
                  if (value.isEmpty() && reference.group(2) == null) {
                    missing.add(name);
                  }
                  return Matcher.quoteReplacement(
                      value.isEmpty() ? Objects.toString(reference.group(2), "") : value);
                });
    if (!missing.isEmpty()) {
      throw new IllegalArgumentException(
          "the environment has no value for %s; set it, or write ${%s:-default}"
              .formatted(String.join(" or ", missing), missing.get(0)));
    }
    return result;
  }
}
