package dev.backstop.cli;

import dev.backstop.Origin;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Page;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Standing;
import dev.backstop.triage.Triage;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a reconciliation's account, and names the records that are missing. */
final class ReconciliationReport extends ReplayReport {
  private static final int NAMED = 20;

  private final Reconciliation account;

  ReconciliationReport(TriageCommand command, Reconciliation account) {
    super(command, account.progress());
    this.account = account;
  }

  @Override
  JsonObject json() {
    return ReplayJson.reconciliation(account, this::allMissing);
  }

  /** Reads a page at a time, as the stream is used. */
  private Stream<Origin> allMissing() {
    return Stream.iterate(
            Optional.of(missing(0, Triage.MAX_PAGE)),
            Optional::isPresent,
            page ->
                page.orElseThrow().next().stream()
                    .mapToObj(after -> missing(after, Triage.MAX_PAGE))
                    .findAny())
        .flatMap(page -> page.orElseThrow().items().stream());
  }

  private Page<Origin> missing(long after, int limit) {
    return command.triage().missing(replay.id(), after, limit);
  }

  @Override
  void printResults() {
    screen().field("Range", ReplayWords.range(account));
    if (!replay.state().ended()) {
      screen()
          .say(
              "It has read %s of about %s. There is no account until it has finished."
                  .formatted(
                      HumanFormat.number(ReplayWords.reached(replay)),
                      HumanFormat.count(replay.total(), "record")));
      return;
    }
    screen().blank();
    for (Standing standing : Standing.values()) {
      long count = account.count(standing);
      printCount(
          count,
          count == 0
              ? standing.label()
              : "%-14s%s".formatted(standing.label(), ReplayWords.meaning(standing)));
    }
    screen().blank();
    if (ReplayWords.endedEarly(replay)) {
      command.warn(ReplayWords.PROVES_NOTHING);
    } else {
      screen()
          .say(exitCode() == ExitCode.OK ? Style.GOOD : Style.BAD, ReplayWords.conclusion(account));
    }
    if (account.count(Standing.MISSING) > 0) {
      printMissing();
    }
    account.cautions().forEach(command::warn);
  }

  private void printMissing() {
    Page<Origin> page = missing(0, NAMED);
    page.items().forEach(origin -> screen().line("  " + origin));
    if (page.items().isEmpty()) {
      screen().say("They are no longer on record. The list is kept for one retention.");
    } else if (page.next().isPresent()) {
      command.next(
          "These are the first %d. For all of them".formatted(NAMED),
          ReplayWatch.show(replay),
          "--json");
    }
  }

  @Override
  void advise() {
    if (account.repaired() > 0) {
      adviseOnRepaired();
    }
    if (ReplayWords.endedEarly(replay)) {
      command.next("To start again", again(account.repairs()));
    } else if (account.count(Standing.MISSING) > 0 && !account.repairs()) {
      command.next("To store the missing as dead letters, which then need approval", again(true));
    }
  }

  private void adviseOnRepaired() {
    screen().blank();
    command.warn(
        "The repair stored %s, with the risk 'imported'. %s"
            .formatted(HumanFormat.deadLetters(account.repaired()), ReplayWords.REPAIR_RISKS));
    Optional<String> cause = RepairedRecords.cause(command.triage(), replay);
    if (cause.isEmpty()) {
      command.next("To see whether any are left", "causes", consumerOption());
      return;
    }
    String these = consumerOption() + " " + Text.option("--cause", cause.get());
    command.next(
        "Once you have checked that", "approve", these, "--accept imported", ChangeCommand.REASON);
    screen().command(command.command("redrive", these, "--wait"));
  }

  private String[] again(boolean repair) {
    Instant until = account.until();
    return new String[] {
      "reconcile",
      consumerOption(),
      "--since " + account.since(),
      until == null ? "" : "--until " + until,
      repair ? "--repair" : "",
      "--wait"
    };
  }
}
