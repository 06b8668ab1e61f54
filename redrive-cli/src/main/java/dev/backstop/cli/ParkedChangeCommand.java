package dev.backstop.cli;

import dev.backstop.cli.text.Style;
import dev.backstop.triage.Action;
import dev.backstop.triage.ParkedTally;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A change to the parked messages that a filter matches, and only to those that were counted. */
abstract class ParkedChangeCommand extends ChangeCommand {
  @Mixin final FilterOptions filters = new FilterOptions();

  @Option(
      names = "--parked",
      hidden = true,
      description = "Changes nothing here; lets the filters of list --parked be pasted.")
  boolean parked;

  private final Action action;

  ParkedChangeCommand(Action action) {
    this.action = action;
  }

  /** Explains the change, asks, makes it and reports it. */
  abstract void change(ParkedTally tally) throws IOException;

  @Override
  final int run() throws IOException {
    filters.requireSome("parked messages");
    ParkedTally tally = triage().tallyParked(filters.filter());
    if (tally.total() == 0) {
      filters.refuseUnknownParkedNames();
      done(action, 0, filters.noneParked());
    } else {
      screen().say(Style.STRONG, tally.description());
      change(tally);
    }
    return ExitCode.OK;
  }
}
