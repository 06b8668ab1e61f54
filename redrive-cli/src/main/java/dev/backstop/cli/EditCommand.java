package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Style;
import dev.backstop.triage.Action;
import dev.backstop.triage.EditPreview;
import dev.backstop.triage.Filter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Give one dead letter another payload, or edit many.",
    description =
        "With an ID, the bytes are taken exactly as they are. With filters, it shows the changes and then makes exactly those. Originals are kept.",
    footer = {
      "  redrive-cli show 42 --raw > payload.json",
      "  redrive-cli edit 42 --file payload.json --reason \"the currency was missing\"",
      "  redrive-cli edit --cause 3fa9c1d2 --patch '{\"currency\":\"JPY\"}' --dry-run",
      "  redrive-cli edit --cause 3fa9c1d2 --through \"jq -c '.cents *= 100'\""
    })
final class EditCommand extends ChangeCommand {
  static final int MAX_BYTES = 16 << 20;

  @Parameters(paramLabel = "ID", arity = "0..1", description = "The one dead letter.")
  private @Nullable Long single;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      order = 1,
      description = "The new payload; - for standard input.")
  private @Nullable Path file;

  @Option(
      names = "--payload",
      paramLabel = "TEXT",
      order = 2,
      description = "The new payload, as UTF-8.")
  private @Nullable String text;

  @Mixin private final BulkEditOptions bulk = new BulkEditOptions();
  @Mixin private final FilterOptions filters = new FilterOptions();

  @Override
  int run() throws IOException {
    if (bulk.isGiven() && file == null && text == null) {
      editMany();
    } else if (single != null && filters.isEmpty() && !bulk.isGiven()) {
      replace(single);
    } else {
      throw CommandErrors.invalid(
          "Give an ID with --file or --payload, or else filters with --patch, --patch-file or --through.");
    }
    return ExitCode.OK;
  }

  private void editMany() throws IOException {
    if (single == null) {
      filters.requireSome("dead letters");
    } else if (!filters.isEmpty()) {
      throw CommandErrors.invalid("Give an ID or filters, not both. --id ID is a filter.");
    }
    Filter filter = single == null ? filters.filter() : Filter.all().id(single);
    CheckedEditor checked = new CheckedEditor(bulk.editor(host()), scanStatus());
    if (single != null) {
      triage().show(single); // says why, if it is no dead letter
    }
    try (EditPreview preview =
        triage().previewEdit(bulk.runsProgram() ? recorded(filter) : filter, checked)) {
      if (preview.count() + preview.unchanged() == 0) {
        filters.refuseUnknownNames();
        done(Action.EDIT, 0, filters.noneMatch());
        return;
      }
      printPreview(preview);
      checked.warnings().forEach(this::warn);
      if (bulk.isDryRun() || preview.count() == 0) {
        json(
            new JsonObject()
                .put("action", Action.EDIT.label())
                .put("changed", 0)
                .put("wouldChange", preview.count())
                .put("unchanged", preview.unchanged()));
        screen().say("Nothing was changed.");
        return;
      }
      long edited = operator().edit(preview, confirm("Go ahead?"));
      done(Action.EDIT, edited, HumanFormat.deadLetters(edited) + " edited.");
    }
    if (filter.where().isEmpty()) {
      next(
          "To replay the safe ones",
          "redrive",
          single == null ? filters.words("--verdict") : "--id " + single,
          "--wait");
    } else {
      // The edit may have changed the very field that selected them.
      next("To see what can be replayed", "causes");
    }
  }

  /** A program gets every payload. Gives a filter that leaves out those which fail from now on. */
  private Filter recorded(Filter filter) throws IOException {
    Filter soFar = triage().tally(filter).filter();
    new RecordedPages(triage(), shared().operator(), Main.NAME + " edit, given to its program")
        .read(soFar, page -> {});
    return soFar;
  }

  private void printPreview(EditPreview preview) {
    operator()
        .recordViewing(
            preview.examples().stream().map(EditPreview.Example::id).toList(),
            Main.NAME + " edit, in its preview");
    screen()
        .say(
            Style.STRONG,
            "This edits %s, and leaves %s unchanged. Originals are kept."
                .formatted(
                    HumanFormat.deadLetters(preview.count()),
                    HumanFormat.number(preview.unchanged())));
    screen().blank();
    for (EditPreview.Example example : preview.examples()) {
      screen().say("Dead letter " + example.id());
      PayloadText.printChange(screen(), example.before(), example.after());
    }
    screen().blank();
  }

  private void replace(long id) throws IOException {
    byte[] payload = read();
    String fingerprint = triage().fingerprint(id);
    byte[] original = triage().payload(id).original();
    screen()
        .say(
            "A redrive of dead letter %d will run with %s in place of the original %s, which is kept."
                .formatted(
                    id,
                    HumanFormat.count(payload.length, "byte"),
                    original == null ? "tombstone" : HumanFormat.count(original.length, "byte")));
    if (original != null) {
      EditCheck.warnings(original, payload).forEach(this::warn);
    }
    operator(fingerprint).edit(id, payload, confirm("Go ahead?"));
    changedOne(Action.EDIT, id, "Edited.");
  }

  private byte[] read() throws IOException {
    if (text != null && file == null) {
      return text.getBytes(UTF_8);
    }
    if (text != null || file == null) {
      throw CommandErrors.invalid(
          "Give the new payload with exactly one of --file FILE and --payload TEXT.");
    }
    byte[] bytes;
    try (InputStream in = LocalFiles.open(file, host())) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length == 0) {
      throw CommandErrors.invalid(
          "%s is empty. If you mean an empty payload, pass --payload ''."
              .formatted(LocalFiles.name(file)));
    }
    if (bytes.length > MAX_BYTES) {
      throw CommandErrors.invalid(
          "%s is larger than %d MiB, the limit for an edit. Check that it is the right file."
              .formatted(LocalFiles.name(file), MAX_BYTES >> 20));
    }
    return bytes;
  }
}
