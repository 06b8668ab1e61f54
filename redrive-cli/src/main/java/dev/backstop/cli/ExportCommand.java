package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.Csv;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Triage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Write dead letters to a file.",
    description =
        "As JSON Lines that import reads, payloads included; or as CSV for reading, without them. The audit trail records either.",
    footer = {
      "  redrive-cli export --cause 3fa9c1d2 --output kept.jsonl",
      "  redrive-cli export --since 1d --csv > today.csv"
    })
final class ExportCommand extends TriageCommand {
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "consumer",
          "cause",
          "kind",
          "verdict",
          "risks",
          "failedAt",
          "attempts",
          "redrives",
          "origin",
          "key",
          "summary",
          "reason");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      order = 1,
      description = "A new file. Default: standard output.")
  private @Nullable Path file;

  @Option(names = "--csv", order = 2, description = "Write CSV.")
  private boolean csv;

  @Option(names = "--parked", order = 3, description = "Write parked messages instead.")
  private boolean parked;

  @Mixin private final FilterOptions filters = new FilterOptions();

  @Override
  int run() throws IOException {
    Filter filter = filters.filter();
    if (parked && csv) {
      throw CommandErrors.invalid("--csv is for dead letters. Use list --parked --json instead.");
    }
    if (file == null || LocalFiles.isStandardStream(file)) {
      if (csv && shared().json()) {
        throw CommandErrors.invalid(
            "Standard output cannot be both CSV and JSON. Leave one out, or add --output FILE.");
      }
      if (!csv && host().terminal()) {
        throw CommandErrors.invalid(
            "An export holds payloads, so it is not shown here. Add --output FILE, or redirect it.");
      }
      write(filter, out());
      return ExitCode.OK;
    }
    long count = LocalFiles.create(file, out -> write(filter, out));
    json(new JsonObject().put("exported", count).put("file", file.toString()));
    screen()
        .say(
            Style.GOOD,
            "Wrote %s to %s."
                .formatted(
                    parked ? ParkedText.count(count) : HumanFormat.deadLetters(count), file));
    if (!csv && count > 0) {
      screen().say("The file holds their payloads. The messages themselves are unchanged.");
      screen()
          .next(
              "To read it into another database",
              "redrive-cli import " + Text.shellWord(file.toString()) + " --db URL");
    }
    return ExitCode.OK;
  }

  private long write(Filter filter, OutputStream out) throws IOException {
    Triage triage = triage();
    if (!csv) {
      Operator operator = triage.as(shared().operator());
      String reason = Main.NAME + " export";
      return parked
          ? operator.exportParked(filter, out, reason)
          : operator.export(filter, out, reason);
    }
    out.write(Csv.row(COLUMNS).getBytes(UTF_8));
    // An exception's text often quotes the payload.
    return new RecordedPages(triage, shared().operator(), Main.NAME + " export --csv")
        .read(
            filter,
            page -> {
              for (DeadLetter letter : page) {
                out.write(Csv.row(cells(letter)).getBytes(UTF_8));
              }
            });
  }

  private static List<String> cells(DeadLetter letter) {
    byte[] key = letter.key();
    return List.of(
        Long.toString(letter.id()),
        letter.consumer(),
        letter.cause(),
        letter.kind().label(),
        letter.verdict().label(),
        String.join(" ", JsonViews.labels(letter.risks())),
        letter.failedAt().toString(),
        Integer.toString(letter.attempts()),
        Integer.toString(letter.redrives()),
        letter.origin().toString(),
        key == null ? "" : Text.ofBytes(key),
        letter.summary(),
        letter.reason());
  }
}
