package dev.backstop.benchmarks.chaos;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The result of a run, with a column for each broker. */
record Report(List<Column> columns, List<String> notes) {
  private static final int EXAMPLES = 5;

  /** One broker's result. */
  record Column(
      Broker broker,
      Map<Fault, Integer> faults,
      long duplicatesSent,
      long redriven,
      Map<Tally, Long> tallies,
      Map<Exercise, Long> exercised,
      Evidence evidence,
      Map<Violation, List<String>> violations) {

    long published(Predicate<Publication> kind) {
      return evidence.published().stream().map(Evidence.Published::message).filter(kind).count();
    }

    long deadLetters(boolean inDoubt) {
      return evidence.deadLetters().stream()
          .filter(dead -> dead.kind().equals(Checker.IN_DOUBT) == inDoubt)
          .count();
    }
  }

  boolean passed() {
    return columns.stream().allMatch(column -> column.violations().isEmpty());
  }

  String text() {
    List<String> lines = new ArrayList<>();
    lines.add("");
    lines.add(row("", column -> column.broker().label()));
    lines.add(
        row("faults injected", column -> column.faults().values().stream().mapToInt(n -> n).sum()));
    for (Fault fault : Fault.values()) {
      lines.add(row("  " + fault.label(), column -> column.faults().getOrDefault(fault, 0)));
    }
    lines.add("");
    lines.add(row("events sent", column -> column.evidence().sent().size()));
    lines.add(row("duplicates sent", Column::duplicatesSent));
    lines.add(row("ledger rows", column -> column.evidence().rows(Mode.FIRST).size()));
    lines.add(row("applied by a redrive", Column::redriven));
    lines.add(row("dead letters in doubt", column -> column.deadLetters(true)));
    lines.add(row("other dead letters", column -> column.deadLetters(false)));
    lines.add(row("requests received", column -> column.evidence().requests().size()));
    lines.add(row("messages published", column -> column.evidence().published().size()));
    lines.add(row("  by outside transactions", column -> column.published(Publication::isOutside)));
    lines.add(row("  as timers", column -> column.published(Publication::isTimer)));
    for (Tally tally : Tally.values()) {
      lines.add(row(tally.label(), column -> column.tallies().getOrDefault(tally, 0L)));
    }
    for (Exercise exercise : Exercise.values()) {
      lines.add(row(exercise.label(), column -> column.exercised().getOrDefault(exercise, 0L)));
    }
    lines.add("");
    for (Violation violation : Violation.values()) {
      lines.add(
          row(
              violation.label(),
              column -> column.violations().getOrDefault(violation, List.of()).size()));
    }
    lines.add("");
    columns.forEach(column -> lines.addAll(examples(column)));
    lines.addAll(notes);
    lines.add(passed() ? "PASSED" : "FAILED");
    return String.join("\n", lines) + "\n";
  }

  private String row(String label, Function<Column, Object> value) {
    return "%-40s".formatted(label)
        + columns.stream()
            .map(column -> "%10s".formatted(value.apply(column)))
            .collect(Collectors.joining());
  }

  private static List<String> examples(Column column) {
    List<String> lines = new ArrayList<>();
    column
        .violations()
        .forEach(
            (violation, cases) ->
                cases.stream()
                    .limit(EXAMPLES)
                    .forEach(
                        example ->
                            lines.add(
                                "%s, %s: %s"
                                    .formatted(
                                        column.broker().label(), violation.label(), example))));
    return lines;
  }
}
