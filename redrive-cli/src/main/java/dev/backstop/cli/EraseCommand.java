package dev.backstop.cli;

import dev.backstop.cli.text.Cautions;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Style;
import dev.backstop.triage.Action;
import dev.backstop.triage.ChangePreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ParkedTally;
import dev.backstop.triage.TriageException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Delete stored messages with all their personal data.",
    description = "The reason you give stays in the audit trail, so keep personal data out of it.",
    footer = "  redrive-cli erase --key customer-17 --parked --reason \"request 2291\"")
final class EraseCommand extends BulkChangeCommand {
  @Option(
      names = "--parked",
      order = 1,
      description = "Also the parked messages that match, unless they run first.")
  private boolean parked;

  private long notJsonParked;

  EraseCommand() {
    super(Action.ERASE);
  }

  @Override
  int run() throws IOException {
    filters.requireSome("messages");
    Filter filter = filters.filter().forErasure();
    if (!parked) {
      refuseIfAnyIsParked(filter);
      return super.run();
    }
    // In this order, a message that dies in between is counted twice and not missed.
    ParkedTally waiting = triage().tallyParked(filter);
    ChangePreview dead = triage().preview(Action.ERASE, filter, null);
    notJsonParked = waiting.filter().notJson();
    warnOfGaps(dead);
    if (waiting.total() + dead.count() == 0) {
      filters.refuseUnknownNames();
      done(Action.ERASE, 0, "No stored message matches " + filters.words() + ".");
      return ExitCode.OK;
    }
    screen().say(Style.STRONG, both(waiting.total(), dead.count()) + " match.");
    screen().say(explain(dead.count()));
    if (waiting.total() > 0) {
      screen().say(Style.CAUTION, Cautions.MAY_RUN_FIRST);
    }
    String reason = confirm("Go ahead?");
    long erasedParked = operator().eraseParked(waiting.filter(), reason);
    long erasedDead;
    try {
      erasedDead = operator(dead.fingerprint()).erase(dead.filter(), reason);
    } catch (TriageException e) {
      throw new TriageException(
          e.problem(),
          "%s erased. For the dead letters, %s"
              .formatted(ParkedText.count(erasedParked), e.getMessage()),
          e);
    }
    screen().blank();
    done(Action.ERASE, erasedParked + erasedDead, both(erasedParked, erasedDead) + " erased.");
    checkResult(erasedParked + erasedDead, waiting.total() + dead.count());
    return ExitCode.OK;
  }

  /** The API refuses a key or a field too, but is not asked if no dead letter matches. */
  private void refuseIfAnyIsParked(Filter filter) {
    boolean byData = filter.keyBytes().isPresent() || !filter.where().isEmpty();
    if (filter.verdict().isPresent() || (!byData && filter.ids().isEmpty())) {
      return;
    }
    ParkedTally waiting = triage().tallyParked(filter);
    notJsonParked = waiting.filter().notJson();
    if (filter.ids().filter(ids -> ids.size() == waiting.total()).isPresent()) {
      throw CommandErrors.notFound(
          "Nothing was erased: --id names only parked messages, and no dead letter. Add --parked to erase them.");
    }
    if (byData && waiting.total() > 0) {
      throw CommandErrors.refused(
          "Nothing was erased: parked messages match too, and would keep their data. Add --parked to erase them as well, or select dead letters alone with --verdict or their ids.");
    }
  }

  @Override
  void warnOfGaps(ChangePreview dead) {
    long notJson = notJsonParked + dead.filter().notJson();
    if (notJson > 0) {
      warn(Cautions.notJson(notJson));
    }
  }

  @Override
  void checkResult(long changed, long shown) {
    if (changed < shown) {
      throw CommandErrors.refused(Cautions.incompleteErasure(changed, shown));
    }
  }

  private static String both(long parked, long deadLetters) {
    return ParkedText.count(parked) + " and " + HumanFormat.deadLetters(deadLetters);
  }

  @Override
  String explain(long affected) {
    return "This deletes them for good, with their edits, reasons, step results and unsent copies. No import brings them back.";
  }

  @Override
  long apply(Operator operator, Filter filter, String reason) {
    return operator.erase(filter, reason);
  }

  @Override
  String participle() {
    return "erased";
  }

  @Override
  boolean leadsToRedrive() {
    return false;
  }
}
