package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Give a dead letter another payload.",
    description = "The bytes are taken exactly as they are. The original is kept.",
    footer = {
      "  redrive-cli show 42 --raw > payload.json",
      "  redrive-cli edit 42 --file payload.json --reason \"the currency was missing\""
    })
final class EditCommand extends ChangeCommand {
  private static final int MAX_BYTES = 16 << 20;

  @Parameters(paramLabel = "ID", description = "The dead letter.")
  private long id;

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

  @Override
  int run() throws IOException {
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
    return ExitCode.OK;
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
