package dev.backstop.cli;

import static java.util.Objects.requireNonNull;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Found;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.Search;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Say what became of a message.",
    description = "It is done, parked, dead or discarded, or else this says why that is unknown.",
    footer = {
      "  redrive-cli find --consumer ledger --idempotency-key order-4711",
      "  redrive-cli find --key customer-17",
      "  redrive-cli find --origin kafka:payments/3@1207"
    })
final class FindCommand extends TriageCommand {
  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 1,
      description = "Default: ask every consumer.")
  private @Nullable String consumer;

  @Option(
      names = "--idempotency-key",
      paramLabel = "TEXT",
      order = 2,
      description = "As the consumer's idempotencyKey function gives it.")
  private @Nullable String idempotencyKey;

  @Option(names = "--key", paramLabel = "TEXT", order = 3, description = "The ordering key.")
  private @Nullable String key;

  @Option(
      names = "--key-base64",
      paramLabel = "DATA",
      order = 4,
      description = "The same, for a key that is not text.")
  private @Nullable String keyBase64;

  @Option(
      names = "--origin",
      paramLabel = "ORIGIN",
      order = 5,
      description = "kafka:TOPIC/PARTITION@OFFSET or sqs:QUEUE/MESSAGE-ID.")
  private @Nullable String origin;

  @Override
  int run() {
    Search search = search();
    List<Found> answers = triage().find(consumer, search);
    answers.forEach(found -> json(ParkedJson.found(found)));
    List<Found> known =
        answers.stream().filter(found -> found.state() != Found.State.UNKNOWN).toList();
    if (answers.isEmpty()) {
      screen().say("No consumer has started in this database. Check --db and --schema.");
    }
    List<Found> shown = known.isEmpty() ? answers : known;
    for (int i = 0; i < shown.size(); i++) {
      if (i > 0) {
        screen().blank();
      }
      print(shown.get(i));
    }
    known.stream()
        .flatMap(
            found ->
                Stream.concat(
                    found.parked().stream().map(ParkedMessage::id),
                    found.deadLetters().stream().map(DeadLetter::id)))
        .findFirst()
        .ifPresent(id -> next("To look at it", "show " + id));
    return ExitCode.OK;
  }

  private Search search() {
    if (Stream.of(idempotencyKey, key, keyBase64, origin).filter(Objects::nonNull).count() != 1) {
      throw CommandErrors.invalid(
          "Give exactly one of --idempotency-key, --key, --key-base64 and --origin.");
    }
    if (idempotencyKey != null) {
      return new Search.ByIdempotencyKey(idempotencyKey);
    } else if (origin != null) {
      return Search.origin(origin);
    }
    return new Search.ByKey(
        key != null
            ? Text.keyBytes(key)
            : OptionValues.base64("--key-base64", requireNonNull(keyBase64)));
  }

  private void print(Found found) {
    Screen screen = screen();
    screen.say(Style.STRONG, found.consumer() + ": " + found.state().label());
    screen.say(found.explanation());
    Instant settledAt = found.settledAt();
    if (settledAt != null) {
      screen.field("By", HumanFormat.timeAndAgo(settledAt));
    }
    if (!found.parked().isEmpty()) {
      screen.blank();
      screen.table(ParkedText.table(found.parked()));
    }
    if (!found.deadLetters().isEmpty()) {
      screen.blank();
      screen.table(ListCommand.table(found.deadLetters()));
    }
    if (found.more()) {
      screen.say("There are more, which list and list --parked show for this key.");
    }
  }
}
