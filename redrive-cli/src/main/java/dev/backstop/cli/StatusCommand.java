package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.ConsumerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Show how each consumer and outbox is doing.",
    footer = {"  redrive-cli status", "  redrive-cli status --consumer ledger --json"})
final class StatusCommand extends TriageCommand {
  @Option(names = "--consumer", paramLabel = "NAME", description = "Only this consumer.")
  private @Nullable String consumer;

  @Override
  int run() {
    List<ConsumerStatus> all = onlyConsumer(consumer, triage().status(), ConsumerStatus::consumer);
    all.forEach(status -> json(JsonViews.status(status)));
    if (all.isEmpty()) {
      screen().say("No consumer has started against this database yet.");
      return ExitCode.OK;
    }
    List<ConsumerStatus> consumers = all.stream().filter(status -> !status.isOutbox()).toList();
    List<ConsumerStatus> outboxes = all.stream().filter(ConsumerStatus::isOutbox).toList();
    if (!consumers.isEmpty()) {
      showConsumers(consumers);
    }
    if (!consumers.isEmpty() && !outboxes.isEmpty()) {
      screen().blank();
    }
    if (!outboxes.isEmpty()) {
      showOutboxes(outboxes);
    }
    List<String> notes = all.stream().flatMap(status -> notes(status).stream()).toList();
    List<String> facts =
        all.stream()
            .flatMap(status -> Stream.concat(versions(status).stream(), timers(status).stream()))
            .toList();
    if (!notes.isEmpty() || !facts.isEmpty()) {
      screen().blank();
      facts.forEach(line -> screen().say(line));
      notes.forEach(note -> screen().say(Style.CAUTION, note));
    }
    suggest(all);
    return ExitCode.OK;
  }

  private void showConsumers(List<ConsumerStatus> consumers) {
    screen()
        .table(
            new Table<>(consumers)
                .prose("CONSUMER", ConsumerStatus::consumer)
                .number("LIVE", status -> status.instances().size())
                .styled(status -> status.instances().isEmpty() ? Style.BAD : Style.PLAIN)
                .number("PARKED", ConsumerStatus::parked)
                .number("HELD KEYS", ConsumerStatus::heldKeys)
                .optional(1)
                .number("SAFE", status -> status.deadLetters().safe())
                .number("NEEDS-FIX", status -> status.deadLetters().needsFix())
                .number("UNSAFE", status -> status.deadLetters().unsafe())
                .right(
                    "OLDEST",
                    status ->
                        status.deadLetters().total() == 0
                            ? "-"
                            : HumanFormat.duration(status.oldestDeadLetter())));
  }

  private void showOutboxes(List<ConsumerStatus> outboxes) {
    screen()
        .table(
            new Table<>(outboxes)
                .prose("OUTBOX", ConsumerStatus::consumer)
                .number("LIVE", status -> status.instances().size())
                .styled(status -> isMissed(status) ? Style.BAD : Style.PLAIN)
                .number("PENDING", ConsumerStatus::outboxPending)
                .number("TIMERS", ConsumerStatus::timerCount)
                .number("SET ASIDE", ConsumerStatus::outboxSetAside));
  }

  /** An outbox need not run while it has nothing to send, as between the runs of a nightly job. */
  private static boolean isMissed(ConsumerStatus status) {
    return status.instances().isEmpty()
        && (!status.isOutbox() || status.outboxPending() + status.timerCount() > 0);
  }

  /** Waiting for a timer is no trouble. An outbox has its timers in its table. */
  private static Optional<String> timers(ConsumerStatus status) {
    return status.isOutbox() || status.timers().isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s has %s to send later."
                .formatted(status.consumer(), HumanFormat.count(status.timerCount(), "timer")));
  }

  private static List<String> notes(ConsumerStatus status) {
    String name = status.consumer();
    List<String> notes = new ArrayList<>();
    if (isMissed(status)) {
      notes.add("No instance of " + name + " is alive.");
    }
    if (status.pausedBecause() != null) {
      notes.add(name + " is paused by an operator: " + status.pausedBecause());
    } else if (status.intakePausedBecause() != null) {
      notes.add("The intake of " + name + " is paused: " + status.intakePausedBecause());
    }
    status.instances().forEach(instance -> notes.addAll(notes(status, instance)));
    if (status.parked() > 0) {
      notes.add(
          "%s parked its oldest waiting message %s ago."
              .formatted(name, HumanFormat.duration(status.oldestParked())));
    }
    for (ConsumerStatus.UnreadSource unread : status.unreadSources()) {
      notes.add(name + ": " + HumanFormat.unread(unread) + " Start one that does.");
    }
    if (status.outboxPending() > 0) {
      notes.add(
          "%s has %s to publish, the oldest for %s."
              .formatted(
                  name,
                  HumanFormat.count(status.outboxPending(), "message"),
                  HumanFormat.duration(status.outboxLag())));
    }
    if (status.outboxSetAside() > 0) {
      notes.add(
          "%s has %s set aside in its outbox."
              .formatted(name, HumanFormat.count(status.outboxSetAside(), "message")));
    }
    return notes;
  }

  private static List<String> notes(ConsumerStatus status, ConsumerStatus.Instance instance) {
    List<String> notes = new ArrayList<>();
    String paused = instance.pausedBecause();
    String ofConsumer = status.intakePausedBecause();
    if (paused != null
        && status.pausedBecause() == null
        && (ofConsumer == null || !paused.endsWith(ofConsumer))) {
      notes.add("%s is paused on %s: %s".formatted(status.consumer(), instance.name(), paused));
    }
    if (instance.needsUpgrade()) {
      notes.add(
          "%s on %s: %s".formatted(status.consumer(), instance.name(), HumanFormat.NEEDS_UPGRADE));
    }
    for (String reason : instance.slowedBecause()) {
      notes.add("%s is slowed on %s: %s".formatted(status.consumer(), instance.name(), reason));
    }
    return notes;
  }

  /** Which versions run, such as "ledger runs 4.2.0 on 2 instances, 4.2.1 on 1 instance." */
  private static Optional<String> versions(ConsumerStatus status) {
    if (status.instances().stream().allMatch(instance -> instance.version() == null)) {
      return Optional.empty();
    }
    Map<String, Long> counts = new TreeMap<>();
    for (ConsumerStatus.Instance instance : status.instances()) {
      counts.merge(Objects.toString(instance.version(), "no named version"), 1L, Long::sum);
    }
    return Optional.of(
        counts.entrySet().stream()
            .map(each -> each.getKey() + " on " + HumanFormat.count(each.getValue(), "instance"))
            .collect(Collectors.joining(", ", status.consumer() + " runs ", ".")));
  }

  private void suggest(List<ConsumerStatus> all) {
    String only = consumer == null ? "" : Text.option("--consumer", consumer);
    for (ConsumerStatus status : all) {
      if (status.pausedBecause() != null || status.intakePausedBecause() != null) {
        next("To let it go on", "resume", Text.option("--consumer", status.consumer()));
      }
    }
    if (all.stream().anyMatch(status -> status.outboxSetAside() > 0)) {
      next("To see what is set aside", "outbox", only);
    }
    if (all.stream().anyMatch(status -> !status.timers().isEmpty())) {
      next("To see when the timers are due", "outbox", "--timers", only);
    }
    if (all.stream().anyMatch(status -> status.deadLetters().total() > 0)) {
      next("To see why they failed", "causes", only);
    } else if (!all.stream().allMatch(ConsumerStatus::isOutbox)) {
      screen().blank();
      screen().say("There are no dead letters.");
    }
  }
}
