package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Style;
import dev.backstop.postgres.StoredEncryption;
import dev.backstop.triage.Action;
import dev.backstop.triage.ConsumerStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Encrypt what is stored under the keyset's current key.",
    description =
        "Consumers may keep running. It passes over what is under that key already, so an interrupted run goes on where it stopped.",
    footer = {
      "  redrive-cli encrypt --keyset keyset.json",
      "  redrive-cli encrypt --keyset keyset.json --consumer ledger --wait --yes"
    })
final class EncryptCommand extends ChangeCommand {
  private static final Duration POLL = Duration.ofSeconds(1);

  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 1,
      description = "Only this consumer or outbox. Default: all that are not retired.")
  private @Nullable String consumer;

  @Option(
      names = "--wait",
      order = 2,
      description = "Wait until every live instance encrypts under this key.")
  private boolean await;

  @Override
  boolean reasonIsOptional() {
    return true;
  }

  @Override
  int run() throws IOException {
    shared().keyset().require();
    StoredEncryption encryption = store().encryptionAs(shared().operator());
    List<String> names =
        consumer != null
            ? List.of(consumer)
            : triage().status().stream().map(ConsumerStatus::consumer).toList();
    if (names.isEmpty()) {
      throw CommandErrors.notFound("There is no consumer. Check the database and the schema.");
    }
    Optional<String> obstacle = obstacle(encryption, names);
    if (obstacle.isPresent() && !await) {
      throw CommandErrors.refused(
          "Nothing was changed: " + obstacle.get() + ". Add --wait to wait for that.");
    }
    screen()
        .say(
            "This encrypts what is stored for %s. Afterwards no instance can start without the key."
                .formatted(String.join(", ", names)));
    String reason = confirm("Go ahead?");
    awaitInstances(encryption, names);
    screen().blank();
    long unreadable = 0;
    for (String name : names) {
      StoredEncryption.Result result =
          encryption.encrypt(
              name,
              reason,
              rows ->
                  scanStatus()
                      .show("Encrypted %s of %s".formatted(HumanFormat.count(rows, "row"), name)));
      json(RewriteReport.json(Action.ENCRYPT, name, result));
      screen()
          .say(
              Style.GOOD,
              "Encrypted %s of %s.".formatted(HumanFormat.count(result.rewritten(), "row"), name));
      unreadable += result.unreadable();
    }
    RewriteReport.failIfUnreadable(
        unreadable, "the step results and edits of finished ones go after the retention");
    return ExitCode.OK;
  }

  private void awaitInstances(StoredEncryption encryption, List<String> names) {
    String said = "";
    for (Optional<String> obstacle = obstacle(encryption, names);
        obstacle.isPresent();
        obstacle = obstacle(encryption, names)) {
      if (!obstacle.get().equals(said)) {
        said = obstacle.get();
        warn("Waiting: " + said + ".");
      }
      try {
        Thread.sleep(POLL.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw CommandErrors.refused("Nothing was changed.");
      }
    }
  }

  private static Optional<String> obstacle(StoredEncryption encryption, List<String> names) {
    return names.stream().flatMap(name -> encryption.obstacle(name).stream()).findFirst();
  }
}
