package dev.backstop.cli;

import dev.backstop.FailureKind;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The one set of filters. A dead letter must meet all that are given. */
final class FilterOptions {
  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 50,
      description = "Only this consumer's.")
  private @Nullable String consumer;

  @Option(
      names = "--cause",
      paramLabel = "ID",
      order = 51,
      description = "Only those of this cause.")
  private @Nullable String cause;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      order = 52,
      completionCandidates = OptionValues.Kinds.class,
      description = "Only this kind of failure: ${COMPLETION-CANDIDATES}.")
  private @Nullable FailureKind kind;

  @Option(
      names = "--verdict",
      paramLabel = "VERDICT",
      order = 53,
      completionCandidates = OptionValues.Verdicts.class,
      description = "Only this verdict: ${COMPLETION-CANDIDATES}.")
  private @Nullable Verdict verdict;

  @Option(
      names = "--key",
      paramLabel = "TEXT",
      order = 54,
      description = "Only this ordering key, as show prints it.")
  private @Nullable String key;

  @Option(
      names = "--key-base64",
      paramLabel = "DATA",
      order = 55,
      description = "The same, for a key that is not text.")
  private @Nullable String keyBase64;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      order = 56,
      description = "Failed then or later: 2h, 2026-12-25 or ISO-8601.")
  private @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", order = 57, description = "Failed before then.")
  private @Nullable String until;

  @Option(
      names = "--id",
      paramLabel = "ID",
      order = 58,
      split = ",",
      description = "Only these messages.")
  private @Nullable List<Long> ids;

  @Option(
      names = "--where",
      paramLabel = "FIELD=VALUE",
      order = 59,
      description = "A field of the JSON payload, such as customer.id=c55. Repeatable.")
  private List<String> where = new ArrayList<>();

  Filter filter() {
    if (key != null && keyBase64 != null) {
      throw CommandErrors.invalid("Give --key or --key-base64, not both.");
    }
    Instant from = since == null ? null : OptionValues.time("--since", since);
    Instant to = until == null ? null : OptionValues.time("--until", until);
    Filter filter =
        Filter.all()
            .consumer(consumer)
            .cause(cause)
            .kind(kind)
            .verdict(verdict)
            .since(from)
            .until(to)
            .ids(ids);
    OptionValues.requireInOrder(filter, "--since " + since, "--until " + until);
    for (String condition : where) {
      filter = filter.where(condition);
    }
    return keyBase64 == null
        ? filter.keyBytes(key == null ? null : Text.keyBytes(key))
        : filter.keyBytes(OptionValues.base64("--key-base64", keyBase64));
  }

  boolean isEmpty() {
    return given().isEmpty() && where.isEmpty();
  }

  /** A change to everything is more likely a slip than meant. */
  void requireSome(String messages) {
    if (isEmpty()) {
      throw CommandErrors.invalid(
          "Say which %s, with --cause ID, --id ID, --consumer NAME or another filter."
              .formatted(messages));
    }
  }

  /** Fails if no parked message matched although one or a cause was named. */
  void refuseUnknownParkedNames() {
    if (ids != null || cause != null) {
      throw CommandErrors.notFound(
          noneParked() + " Run redrive-cli list --parked to see what there is.");
    }
  }

  String noneParked() {
    return isEmpty()
        ? "There are no parked messages."
        : "No parked message matches " + words() + ".";
  }

  /** Fails if nothing matched although a dead letter or a cause was named: probably a typo. */
  void refuseUnknownNames() {
    if (ids != null || cause != null) {
      throw CommandErrors.notFound(
          "No dead letter matches %s. Run redrive-cli %s to see what there is."
              .formatted(words(), ids != null ? "list" : "causes"));
    }
  }

  String noneMatch() {
    return isEmpty() ? "There are no dead letters." : "No dead letter matches " + words() + ".";
  }

  /** The options as they would be typed again, apart from those named. */
  String words(String... without) {
    Map<String, String> given = given();
    given.keySet().removeAll(List.of(without));
    return Stream.concat(
            given.entrySet().stream()
                .map(option -> Text.option(option.getKey(), option.getValue())),
            where.stream().map(condition -> Text.option("--where", condition)))
        .collect(Collectors.joining(" "));
  }

  private Map<String, String> given() {
    Map<String, String> given = new LinkedHashMap<>();
    BiConsumer<String, @Nullable String> add =
        (name, value) -> {
          if (value != null) {
            given.put(name, value);
          }
        };
    add.accept("--consumer", consumer);
    add.accept("--cause", cause);
    add.accept("--kind", kind == null ? null : kind.label());
    add.accept("--verdict", verdict == null ? null : verdict.label());
    add.accept("--key", key);
    add.accept("--key-base64", keyBase64);
    add.accept("--since", since);
    add.accept("--until", until);
    add.accept(
        "--id",
        ids == null ? null : ids.stream().map(String::valueOf).collect(Collectors.joining(",")));
    return given;
  }
}
