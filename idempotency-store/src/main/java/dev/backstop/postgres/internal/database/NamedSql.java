package dev.backstop.postgres.internal.database;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One statement of a {@code .sql} resource.
 *
 * @param text as JDBC takes it, with a {@code ?} for each {@code :parameter}
 * @param parameters the name behind each {@code ?}, in order
 */
public record NamedSql(String name, Planning planning, String text, List<String> parameters) {
  private static final Pattern PLAN = Pattern.compile("(?m)^-- plan: (\\w+)$");
  private static final Pattern TOKEN = Pattern.compile("--.*|'[^']*'|::|:([a-zA-Z]\\w*)");

  /** The statements of a resource, each of which stands under a {@code -- name:} line. */
  public static Map<String, NamedSql> parseAll(String resource) {
    return Stream.of(resource.split("(?m)^-- name: ", -1))
        .skip(1)
        .map(NamedSql::parse)
        .collect(Collectors.toUnmodifiableMap(NamedSql::name, sql -> sql));
  }

  private static NamedSql parse(String section) {
    int endOfName = section.indexOf('\n');
    Matcher plan = PLAN.matcher(section);
    List<String> parameters = new ArrayList<>();
    String text =
        TOKEN
            .matcher(section.substring(endOfName))
            .replaceAll(
                token -> {
                  if (token.group(1) == null) {
                    return token.group().startsWith("--") ? "" : "$0";
                  }
                  parameters.add(token.group(1));
                  return "?";
                });
    return new NamedSql(
        section.substring(0, endOfName).strip(),
        plan.find() ? Planning.valueOf(plan.group(1).toUpperCase(Locale.ROOT)) : Planning.LOOKUP,
        text.strip(),
        List.copyOf(parameters));
  }
}
