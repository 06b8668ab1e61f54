package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Page;
import dev.backstop.triage.ParkedMessage;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "List dead letters or parked messages, in the order of their ids.",
    footer = {
      "  redrive-cli list --cause 3fa9c1d2 --verdict unsafe",
      "  redrive-cli list --parked --where customer.id=c55",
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

  @Option(names = "--parked", order = 3, description = "List parked messages instead.")
  private boolean parked;

  /** Reads the page after an id. */
  private interface Pager<T> {
    Page<T> page(long after, int size);
  }

  @Override
  int run() {
    Filter filter = filters.filter();
    if (parked) {
      list(
          (from, size) -> triage().listParked(filter, from, size),
          ParkedJson::message,
          ParkedText::table,
          ParkedMessage::id);
    } else {
      list(
          (from, size) -> triage().list(filter, from, size),
          JsonViews::deadLetter,
          ListCommand::table,
          DeadLetter::id);
    }
    return ExitCode.OK;
  }

  private <T> void list(
      Pager<T> pager,
      Function<T, JsonObject> asJson,
      Function<List<T>, Table<T>> asTable,
      ToLongFunction<T> id) {
    if (shared().json()) {
      stream(pager, asJson);
      return;
    }
    Page<T> page = pager.page(after, limit == null ? DEFAULT_LIMIT : OptionValues.pageSize(limit));
    if (page.items().isEmpty()) {
      String none = parked ? filters.noneParked() : filters.noneMatch();
      screen().say(after == 0 ? none : "There are no more after " + after + ".");
      return;
    }
    screen().table(asTable.apply(page.items()));
    page.next()
        .ifPresent(
            last ->
                next(
                    "For more",
                    parked ? "list --parked" : "list",
                    filters.words(),
                    limit == null ? "" : "--limit " + limit,
                    "--after " + last));
    next("To look at one", "show " + id.applyAsLong(page.items().get(0)));
  }

  private <T> void stream(Pager<T> pager, Function<T, JsonObject> asJson) {
    long left = limit == null ? Long.MAX_VALUE : limit;
    OptionalLong from = OptionalLong.of(after);
    do {
      int size = OptionValues.pageSize(Math.min(left, JSON_PAGE));
      Page<T> page = pager.page(from.getAsLong(), size);
      page.items().forEach(item -> json(asJson.apply(item)));
      left -= page.items().size();
      from = page.next();
    } while (from.isPresent() && left > 0);
  }

  static Table<DeadLetter> table(List<DeadLetter> letters) {
    return new Table<>(letters)
        .right("ID", letter -> Long.toString(letter.id()))
        .prose("CONSUMER", DeadLetter::consumer)
        .optional(2)
        .text("CAUSE", DeadLetter::cause)
        .text("KIND", letter -> letter.kind().label())
        .optional(3)
        .text("VERDICT", letter -> letter.verdict().label() + (letter.capped() ? ", capped" : ""))
        .styled(
            letter ->
                letter.capped() && letter.risks().isEmpty()
                    ? Style.CAUTION
                    : Style.of(letter.verdict()))
        .text("RISKS", ListCommand::risks)
        .optional(4)
        .right("FAILED", letter -> HumanFormat.ago(letter.failedAt()))
        .prose("KEY", letter -> key(letter.key()))
        .optional(1)
        .prose("REASON", DeadLetter::reason);
  }

  static String key(byte @Nullable [] key) {
    return key == null ? "-" : Text.ofKey(key);
  }

  private static String risks(DeadLetter letter) {
    return letter.risks().isEmpty() ? "-" : String.join(",", JsonViews.labels(letter.risks()));
  }
}
