package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Page;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "List dead letters, in the order of their ids.",
    footer = {
      "  redrive-cli list --cause 3fa9c1d2 --verdict unsafe",
      "  redrive-cli list --since 2h --json | jq -r .reason"
    })
final class ListCommand extends TriageCommand {
  private static final int DEFAULT_LIMIT = 20;
  private static final int JSON_PAGE = 1000;

  @Option(
      names = "--limit",
      paramLabel = "N",
      order = 1,
      description = "At most this many. Default: 20, or all with --json.")
  private @Nullable Long limit;

  @Option(names = "--after", paramLabel = "ID", order = 2, description = "Start after this id.")
  private long after;

  @Mixin private final FilterOptions filters = new FilterOptions();

  @Override
  int run() {
    if (shared().json()) {
      stream(filters.filter());
    } else {
      printPage(filters.filter(), limit == null ? DEFAULT_LIMIT : OptionValues.pageSize(limit));
    }
    return ExitCode.OK;
  }

  private void stream(Filter filter) {
    long left = limit == null ? Long.MAX_VALUE : limit;
    OptionalLong from = OptionalLong.of(after);
    do {
      int size = OptionValues.pageSize(Math.min(left, JSON_PAGE));
      Page<DeadLetter> page = triage().list(filter, from.getAsLong(), size);
      page.items().forEach(letter -> json(JsonViews.deadLetter(letter)));
      left -= page.items().size();
      from = page.next();
    } while (from.isPresent() && left > 0);
  }

  private void printPage(Filter filter, int size) {
    Page<DeadLetter> page = triage().list(filter, after, size);
    if (page.items().isEmpty()) {
      screen().say(after == 0 ? filters.noneMatch() : "There are no more after " + after + ".");
      return;
    }
    screen()
        .table(
            new Table<>(page.items())
                .right("ID", letter -> Long.toString(letter.id()))
                .prose("CONSUMER", DeadLetter::consumer)
                .optional(2)
                .text("CAUSE", DeadLetter::cause)
                .text("KIND", letter -> letter.kind().label())
                .optional(3)
                .text(
                    "VERDICT",
                    letter -> letter.verdict().label() + (letter.capped() ? ", capped" : ""))
                .styled(
                    letter ->
                        letter.capped() && letter.risks().isEmpty()
                            ? Style.CAUTION
                            : Style.of(letter.verdict()))
                .text("RISKS", ListCommand::risks)
                .optional(4)
                .right("FAILED", letter -> HumanFormat.ago(letter.failedAt()))
                .prose("KEY", ListCommand::key)
                .optional(1)
                .prose("REASON", DeadLetter::reason));
    page.next()
        .ifPresent(
            last ->
                next(
                    "For more",
                    "list",
                    filters.words(),
                    limit == null ? "" : "--limit " + limit,
                    "--after " + last));
    next("To look at one", "show " + page.items().get(0).id());
  }

  private static String key(DeadLetter letter) {
    byte[] key = letter.key();
    return key == null ? "-" : Text.ofBytes(key);
  }

  private static String risks(DeadLetter letter) {
    return letter.risks().isEmpty() ? "-" : String.join(",", JsonViews.labels(letter.risks()));
  }
}
