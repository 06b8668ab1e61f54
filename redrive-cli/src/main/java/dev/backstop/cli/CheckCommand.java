package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.triage.Depth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Exit non-zero if dead letters are too many or too old.",
    description =
        "For cron and Nagios: 0 is OK, 2 is CRITICAL and 3 is UNKNOWN. The limits hold for each consumer, running or not. With neither, any dead letter is too many.",
    footer = "  redrive-cli check --max-depth 100 --max-age 4h")
final class CheckCommand extends TriageCommand {
  static final int CRITICAL = 2;
  static final int UNKNOWN = 3;

  @Option(
      names = "--max-depth",
      paramLabel = "N",
      order = 1,
      description = "The most dead letters that are fine.")
  private @Nullable Long maxDepth;

  @Option(
      names = "--max-age",
      paramLabel = "AGE",
      order = 2,
      description = "How old one may be, such as 4h.")
  private @Nullable Duration maxAge;

  @Option(names = "--consumer", paramLabel = "NAME", order = 3, description = "Only this consumer.")
  private @Nullable String consumer;

  @Override
  int run() {
    List<Depth> depths = onlyConsumer(consumer, triage().depth(), Depth::consumer);
    List<String> problems = depths.stream().flatMap(depth -> problems(depth).stream()).toList();
    long total = depths.stream().mapToLong(depth -> depth.verdicts().total()).sum();
    json(
        new JsonObject()
            .put("ok", problems.isEmpty())
            .put("problems", problems)
            .put("consumers", depths.stream().map(JsonViews::depth).toList()));
    String verdict =
        problems.isEmpty()
            ? "OK: " + HumanFormat.deadLetters(total) + ", within the limits"
            : "CRITICAL: " + String.join("; ", problems) + ". Run redrive-cli causes";
    // After the bar comes Nagios's performance data.
    screen().line(verdict + " | dead_letters=" + total);
    return problems.isEmpty() ? ExitCode.OK : CRITICAL;
  }

  private List<String> problems(Depth depth) {
    long count = depth.verdicts().total();
    long most = maxDepth != null ? maxDepth : maxAge == null ? 0 : Long.MAX_VALUE;
    List<String> problems = new ArrayList<>();
    if (count > most) {
      problems.add(
          "%s has %s (limit %s)"
              .formatted(
                  depth.consumer(), HumanFormat.deadLetters(count), HumanFormat.number(most)));
    }
    if (maxAge != null && depth.oldest().compareTo(maxAge) > 0) {
      problems.add(
          "%s has a dead letter %s old (limit %s)"
              .formatted(
                  depth.consumer(),
                  HumanFormat.duration(depth.oldest()),
                  HumanFormat.duration(maxAge)));
    }
    return problems;
  }
}
