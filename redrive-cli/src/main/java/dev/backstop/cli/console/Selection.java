package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.cli.OptionValues;
import dev.backstop.triage.Cause;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Verdict;
import io.javalin.http.Context;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A filter as a person typed it, which travels from page to page in the query string. Its fields
 * have the names of the CLI's options.
 */
record Selection(Map<String, String> fields) {
  static final Selection ALL = new Selection(Map.of());
  private static final List<String> NAMES =
      List.of("consumer", "cause", "kind", "verdict", "key", "since", "until", "id");

  static Selection of(Context request) {
    Selection selection = ALL;
    for (String name : NAMES) {
      String value = request.queryParam(name);
      // Spaces may be part of a key.
      selection = selection.with(name, name.equals("key") ? value : RequestValues.optional(value));
    }
    return selection;
  }

  static Selection of(Cause cause) {
    return ALL.with("cause", cause.id());
  }

  static Selection of(DeadLetter deadLetter) {
    return ALL.with("id", Long.toString(deadLetter.id()));
  }

  /** Sets a field; null or empty clears it. */
  Selection with(String name, @Nullable String value) {
    Map<String, String> copy = new LinkedHashMap<>(fields);
    if (value == null || value.isEmpty()) {
      copy.remove(name);
    } else {
      copy.put(name, value);
    }
    return new Selection(copy);
  }

  /** With the times that a form was counted for, which an age such as 2h has since moved from. */
  Selection asCounted(Context form) {
    String until =
        RequestValues.required(form.formParam("counted"), "reload the form and send it again");
    String since = form.formParam("countedSince");
    return since == null ? with("until", until) : with("until", until).with("since", since);
  }

  /** A field's value; empty if it is not set. */
  String get(String name) {
    return fields.getOrDefault(name, "");
  }

  boolean isAll() {
    return fields.isEmpty();
  }

  /** The address of a page with this selection. */
  String at(String path) {
    return isAll()
        ? path
        : fields.entrySet().stream()
            .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
            .collect(Collectors.joining("&", path + "?", ""));
  }

  /** The page that shows these dead letters best. */
  String home() {
    if (get("id").matches("\\d+")) {
      return "/dead-letters/" + get("id");
    }
    if (fields.size() == 1 && get("cause").matches("[\\w-]+")) {
      return "/causes/" + get("cause");
    }
    return at("/dead-letters");
  }

  Filter filter() {
    return Filter.all()
        .consumer(fields.get("consumer"))
        .cause(fields.get("cause"))
        .kind(parsed("kind", FailureKind::ofLabel))
        .verdict(parsed("verdict", Verdict::ofLabel))
        .key(fields.get("key"))
        .since(parsed("since", text -> OptionValues.time("since", text)))
        .until(parsed("until", text -> OptionValues.time("until", text)))
        .ids(parsed("id", Selection::ids));
  }

  private static List<Long> ids(String text) {
    return Stream.of(text.split("[,\\s]+", -1))
        .map(id -> RequestValues.number("an id", id))
        .toList();
  }

  private <T> @Nullable T parsed(String name, Function<String, T> parser) {
    String text = fields.get(name);
    return text == null ? null : RequestValues.parse(text, parser);
  }
}
