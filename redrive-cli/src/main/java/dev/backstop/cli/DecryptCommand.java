package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Style;
import dev.backstop.postgres.StoredEncryption;
import dev.backstop.triage.Action;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Put what a consumer has stored in clear again.",
    description = "Its instances must be stopped. Afterwards it can start without a cipher.",
    footer = {
      "  redrive-cli decrypt --keyset keyset.json --consumer ledger --reason \"rolling back\"",
      "  redrive-cli decrypt --forget-key --consumer ledger --reason \"the key is lost\""
    })
final class DecryptCommand extends ChangeCommand {
  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      required = true,
      order = 1,
      description = "The consumer or outbox.")
  private String consumer = "";

  @Option(
      names = "--forget-key",
      order = 2,
      description =
          "For a key that is lost: decrypt nothing, and let it start with another key or none.")
  private boolean forgetKey;

  @Override
  int run() throws IOException {
    if (forgetKey) {
      forget();
    } else {
      decrypt();
    }
    return ExitCode.OK;
  }

  private void decrypt() throws IOException {
    shared().keyset().require();
    screen()
        .say(
            "This puts the payloads, headers, results and reasons of %s in clear."
                .formatted(consumer));
    StoredEncryption.Result result =
        store()
            .encryptionAs(shared().operator())
            .decrypt(
                consumer,
                confirm("Go ahead?"),
                rows -> scanStatus().show("Decrypted " + HumanFormat.count(rows, "row")));
    screen().blank();
    json(RewriteReport.json(Action.DECRYPT, consumer, result));
    screen()
        .say(
            Style.GOOD,
            "Decrypted %s of %s."
                .formatted(HumanFormat.count(result.rewritten(), "row"), consumer));
    RewriteReport.failIfUnreadable(result.unreadable(), "then run 'decrypt --forget-key'");
    screen().say("Start it without a cipher, or it begins to encrypt again.");
  }

  private void forget() throws IOException {
    screen()
        .say(
            "This lets %s start without its key. What is stored under that key stays unreadable, and holds back later messages of its ordering key."
                .formatted(consumer));
    store().encryptionAs(shared().operator()).forgetKey(consumer, confirm("Go ahead?"));
    screen().blank();
    done(Action.DECRYPT, 1, "It can now start with another key, or none.");
  }
}
