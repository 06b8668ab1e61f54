package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.cli.OptionValues;
import dev.backstop.cli.text.Text;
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
  private static final String WHERE = "where";
  private static final List<String> NAMES =
      List.of("consumer", "cause", "kind", "verdict", "key", "since", "until", "id");
  private static final List<String> OTHER_NAMES = List.of(WHERE, "accept", "");

  static Selection of(Context request) {
    Selection selection = ALL;
    for (String name : NAMES) {
      String value = value(request, name);
      // Spaces may be part of a key.
      selection = selection.with(name, name.equals("key") ? value : RequestValues.optional(value));
    }
    String conditions =
        request.queryParams(WHERE).stream()
            .filter(text -> !text.isBlank())
            .collect(Collectors.joining("\n"));
    if (!conditions.isEmpty()) {
      // Whether anything matches would confirm a guess at a payload.
      Visit.of(request).require(Role.PAYLOAD_READER, "A search in payloads");
    }
    return selection.with(WHERE, conditions);
  }

  static boolean searchesPayloads(Context request) {
    return request.queryParams(WHERE).stream().anyMatch(text -> !text.isBlank());
  }

  /** Several ids add up. Of any other field, a second value would be lost. */
  private static String value(Context request, String name) {
    List<String> values =
        request.queryParams(name).stream().filter(text -> !text.isEmpty()).distinct().toList();
    if (values.size() > 1 && !name.equals("id")) {
      throw ErrorPageException.invalid("the address has more than one " + name + "; keep one");
    }
    return String.join(",", values);
  }

  /** For a page that changes things: without a mistyped filter, it would offer more than meant. */
  static void refuseUnknownNames(Context request) {
    for (String name : request.queryParamMap().keySet()) {
      if (!NAMES.contains(name) && !OTHER_NAMES.contains(name)) {
        throw ErrorPageException.invalid(
            "the address has the unknown parameter '%s'; the filters are %s and %s"
                .formatted(name, String.join(", ", NAMES), WHERE));
      }
    }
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
        : fields.keySet().stream()
            .flatMap(
                name ->
                    all(name).stream().map(value -> name + "=" + URLEncoder.encode(value, UTF_8)))
            .collect(Collectors.joining("&", path + "?", ""));
  }

  /** The page that shows these dead letters best. */
  String home() {
    if (get("id").matches("\\d+")) {
      return "/dead-letters/" + get("id");
    }
    return get("cause").isEmpty() || !get("verdict").isEmpty() ? at("/dead-letters") : causePage();
  }

  /** The page of its cause, narrowed by its other fields. */
  String causePage() {
    return with("cause", null).at("/causes/" + URLEncoder.encode(get("cause"), UTF_8));
  }

  /** The values of a field, of which only {@code where} can have several. */
  List<String> all(String name) {
    return name.equals(WHERE) ? get(name).lines().toList() : List.of(get(name));
  }

  Filter filter() {
    Filter filter =
        Filter.all()
            .consumer(fields.get("consumer"))
            .cause(fields.get("cause"))
            .kind(parsed("kind", FailureKind::ofLabel))
            .verdict(parsed("verdict", Verdict::ofLabel))
            .keyBytes(parsed("key", Text::keyBytes))
            .since(parsed("since", text -> OptionValues.time("since", text)))
            .until(parsed("until", text -> OptionValues.time("until", text)))
            .ids(parsed("id", Selection::ids));
    OptionValues.requireInOrder(filter, "since " + get("since"), "until " + get("until"));
    for (String condition : all(WHERE)) {
      filter = filter.where(condition);
    }
    return filter;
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
