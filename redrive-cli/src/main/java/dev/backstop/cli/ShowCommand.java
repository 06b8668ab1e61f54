package dev.backstop.cli;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Action;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Details;
import dev.backstop.triage.Edit;
import dev.backstop.triage.ParkedDetails;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.Payload;
import dev.backstop.triage.Risk;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Show one dead letter or parked message, and what it waits for.",
    footer = {
      "  redrive-cli show 42 --payload --trace",
      "  redrive-cli show 42 --raw > payload.json"
    })
final class ShowCommand extends TriageCommand {
  private static final int SHORT_TRACE = 5;

  @Parameters(paramLabel = "ID", description = "The dead letter or parked message.")
  private long id;

  @Option(
      names = "--payload",
      order = 1,
      description =
          "Also show the payload, header values and step results. The audit trail records it.")
  private boolean withPayload;

  @Option(
      names = "--trace",
      order = 2,
      description = "Show the whole stack trace, and each attempt's reason.")
  private boolean wholeTrace;

  @Option(
      names = "--raw",
      order = 3,
      description =
          "Write only the exact bytes that a redrive would run. The audit trail records it.")
  private boolean raw;

  @Override
  int run() throws IOException {
    if (raw) {
      writeRaw();
      return ExitCode.OK;
    }
    Optional<ParkedDetails> parked = triage().showParked(id);
    if (parked.isPresent()) {
      if (withPayload) {
        ParkedText.requireShown(id, parked.get().payload());
      }
      recordIfWithPayload();
      printParked(parked.get());
      return ExitCode.OK;
    }
    Details details = triage().show(id);
    Payload payload = withPayload ? triage().payload(id) : null;
    List<Edit> edits = triage().editsOf(id);
    recordIfWithPayload();
    json(
        JsonViews.details(details, payload)
            .put("state", "dead")
            .put("edits", edits.stream().map(EditViews::json).toList()));
    printFacts(details);
    edits.forEach(edit -> screen().field("Edit", EditViews.hashes(edit)));
    printSteps(details.steps());
    printAttempts(details.history());
    printTrace(details.stackTrace());
    if (payload != null) {
      PayloadText.print(screen(), payload);
    }
    advise(details);
    return ExitCode.OK;
  }

  private void writeRaw() throws IOException {
    if (host().terminal() || shared().json()) {
      throw CommandErrors.invalid(
          "--raw writes bare bytes, so redirect it to a file. To read the payload here, use --payload.");
    }
    Payload payload =
        triage().showParked(id).map(ParkedDetails::payload).orElseGet(() -> triage().payload(id));
    ParkedText.requireShown(id, payload);
    byte[] bytes = payload.edited() != null ? payload.edited() : payload.original();
    if (bytes == null) {
      throw CommandErrors.notFound(
          "Message %d is a tombstone, so it has no payload to write.".formatted(id));
    }
    recordViewing("--raw");
    out().write(bytes);
  }

  private void recordIfWithPayload() {
    if (withPayload) {
      recordViewing("--payload");
    }
  }

  private void recordViewing(String option) {
    triage().as(shared().operator()).recordViewing(List.of(id), Main.NAME + " show " + option);
  }

  private void printFacts(Details details) {
    DeadLetter letter = details.deadLetter();
    Screen screen = screen();
    screen.say(Style.STRONG, "Dead letter " + id + " of " + letter.consumer());
    screen.field("Verdict", Style.of(letter.verdict()), letter.verdict().label());
    details.obstacles().forEach(obstacle -> screen.field("Because", obstacle.reason()));
    if (!details.acceptedRisks().isEmpty()) {
      screen.field("Accepted", String.join(", ", JsonViews.labels(details.acceptedRisks())));
    }
    screen.field("Cause", letter.cause());
    screen.field("Failure", letter.kind().label() + ": " + letter.summary());
    screen.field("Reason", letter.reason());
    screen.field("Failed", HumanFormat.timeAndAgo(letter.failedAt()));
    screen.field(
        "Tried",
        HumanFormat.count(letter.attempts(), "attempt")
            + ", "
            + HumanFormat.count(letter.redrives(), "redrive"));
    printOrigin(letter.origin(), details.timestamp(), letter.key());
    printContent(details.payloadSize(), letter.edited(), details.headers());
  }

  private void printParked(ParkedDetails details) {
    ParkedMessage message = details.message();
    byte[] original = details.payload().original();
    json(ParkedJson.details(details, withPayload));
    ParkedText.printFacts(screen(), message);
    printOrigin(message.origin(), details.timestamp(), message.key());
    String withheld = details.payload().withheld();
    if (withheld != null) {
      screen().field("Payload", withheld);
    } else {
      printContent(
          original == null ? OptionalInt.empty() : OptionalInt.of(original.length),
          details.payload().edited() != null,
          details.headers());
    }
    printSteps(details.steps());
    printAttempts(details.history());
    if (withPayload) {
      PayloadText.print(screen(), details.payload());
    }
    if (message.behind().isPresent()) {
      next("To see what holds it", "show " + message.behind().getAsLong());
    } else if (message.waitsFor() == ParkedMessage.WaitsFor.RETRY) {
      next("To try it now", "retry --id " + id);
      screen().say("To make it a dead letter:");
      screen().command(command("give-up --id " + id, ChangeCommand.REASON));
    } else {
      next(
          "To see how its consumer is doing",
          "status",
          Text.option("--consumer", message.consumer()));
    }
  }

  private void printOrigin(Origin origin, Instant sent, byte @Nullable [] key) {
    screen().field("Origin", origin.toString());
    screen().field("Sent", HumanFormat.timeAndAgo(sent));
    screen().wholeField("Key", key == null ? "none" : Text.ofKey(key));
    Optional.ofNullable(key)
        .flatMap(Text::keyAsQuoted)
        .ifPresent(text -> screen().wholeField("As text", text));
  }

  private void printContent(OptionalInt bytes, boolean edited, List<Header> headers) {
    Screen screen = screen();
    String size = bytes.isEmpty() ? "a tombstone" : HumanFormat.count(bytes.getAsInt(), "byte");
    screen.field(
        "Payload",
        size + (edited ? ", edited" : "") + (withPayload ? "" : " (--payload shows it)"));
    headers.forEach(header -> screen.field("Header", describe(header)));
  }

  private String describe(Header header) {
    byte[] value = header.value();
    if (value == null) {
      return header.name() + " (null)";
    }
    return header.name()
        + (withPayload
            ? " = " + Text.ofBytes(value)
            : " (" + HumanFormat.count(value.length, "byte") + ")");
  }

  private void printSteps(List<Details.Step> steps) {
    if (steps.isEmpty()) {
      return;
    }
    Table<Details.Step> table =
        new Table<>(steps)
            .prose("STEP", Details.Step::name)
            .text("STATE", JsonViews::state)
            .styled(step -> step.inDoubt() ? Style.BAD : Style.GOOD)
            .text("STARTED", step -> HumanFormat.time(step.startedAt()))
            .prose("INSTANCE", Details.Step::instance);
    screen().blank();
    screen().table(table);
    for (Details.Step step : steps) {
      if (withPayload && step.resultJson() != null) {
        screen().field("Result", step.name() + ": " + step.resultJson());
      }
    }
  }

  private void printAttempts(List<Details.Attempt> history) {
    if (wholeTrace) {
      for (Details.Attempt attempt : history) {
        screen().blank();
        screen()
            .say(
                Style.STRONG,
                "Attempt %d: %s at %s on %s"
                    .formatted(
                        attempt.attempt(),
                        attempt.kind().label(),
                        HumanFormat.time(attempt.failedAt()),
                        attempt.instance()));
        screen().exactBlock(attempt.reason());
      }
    } else if (!history.isEmpty()) {
      screen().blank();
      screen()
          .table(
              new Table<>(history)
                  .number("ATTEMPT", Details.Attempt::attempt)
                  .text("FAILED", attempt -> HumanFormat.time(attempt.failedAt()))
                  .text("KIND", attempt -> attempt.kind().label())
                  .optional(1)
                  .prose(
                      "INSTANCE",
                      attempt ->
                          attempt.version() == null
                              ? attempt.instance()
                              : attempt.instance() + " at " + attempt.version())
                  .optional(2)
                  .prose("REASON", Details.Attempt::reason));
    }
  }

  private void printTrace(String trace) {
    if (trace.isBlank()) {
      return;
    }
    screen().blank();
    if (wholeTrace) {
      screen().say(Style.STRONG, "Stack trace");
      screen().block(trace);
    } else {
      screen().say(Style.STRONG, "Stack trace (--trace shows all of it)");
      trace
          .lines()
          .limit(SHORT_TRACE)
          .forEach(line -> screen().shortLine("  " + line.replace("\t", "  ")));
    }
  }

  private void advise(Details details) {
    if (details.obstacles().isEmpty()) {
      next("To replay it", "redrive --id " + id, "--wait");
      return;
    }
    Details.Obstacle obstacle = details.obstacles().get(0);
    Risk risk = obstacle.risk();
    String reason = ChangeCommand.REASON;
    Optional<Details.Step> inDoubt =
        details.steps().stream().filter(Details.Step::inDoubt).findFirst();
    if (obstacle.action() == Action.RESOLVE && inDoubt.isPresent()) {
      String resolve = "resolve " + id + " " + Text.option("--step", inDoubt.get().name());
      next(
          "Ask the other system whether the step happened. If it did (add --result JSON if it returns something)",
          resolve,
          "--happened",
          reason);
      screen().say("If it did not:");
      screen().command(command(resolve, "--not-happened", reason));
    } else if (obstacle.action() == Action.APPROVE && risk != null) {
      next("If that risk is acceptable", "approve --id " + id, "--accept " + risk.label(), reason);
    } else if (obstacle.action() == Action.MARK_FIXED) {
      String cause = Text.option("--cause", details.deadLetter().cause());
      if (FixAdvice.canRehearse(triage(), details.deadLetter().consumer())) {
        next("Once a fix is deployed, to prove it", "rehearse", cause, "--wait");
      } else {
        next("Once a fix is deployed", "mark-fixed", cause, reason);
      }
      screen().say("If the message itself is wrong:");
      screen().command(command("edit " + id, "--file FILE", reason));
    } else if (obstacle.action() == Action.LIFT_CAP) {
      next("To allow more redrives", "lift-cap --id " + id, reason);
    } else {
      screen().blank();
      screen().say(HumanFormat.sentence(obstacle.remedy()));
    }
    screen().say("If it must never be applied:");
    screen().command(command("discard --id " + id, reason));
  }
}
