package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Style;
import dev.backstop.triage.Action;
import dev.backstop.triage.ChangePreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Tally;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A change to the dead letters that a filter matches, and only to those that were counted. */
abstract class BulkChangeCommand extends ChangeCommand {
  @Mixin final FilterOptions filters = new FilterOptions();

  private final Action action;

  BulkChangeCommand(Action action) {
    this.action = action;
  }

  /** The risk that it accepts, if it does. */
  @Nullable Risk risk() {
    return null;
  }

  /** What the change means, or why there is none if it affects nothing. */
  abstract String explain(long affected);

  abstract long apply(Operator operator, Filter filter, String reason);

  /** What was done to them, such as "marked fixed". */
  abstract String participle();

  /** Whether the dead letters stay, so that a redrive is the next step. */
  boolean leadsToRedrive() {
    return true;
  }

  /** Says beforehand what the filter may have missed. */
  void warnOfGaps(ChangePreview preview) {}

  /** Throws if it is a failure to have changed only so many. */
  void checkResult(long changed, long shown) {}

  @Override
  int run() throws IOException {
    filters.requireSome("dead letters");
    ChangePreview preview = triage().preview(action, filters.filter(), risk());
    Tally tally = preview.tally();
    long total = tally.verdicts().total();
    long affected = preview.count();
    boolean nothingMatches = total == 0 && affected == 0;
    warnOfMissingIds(MissingIds.explain(triage(), filters.filter(), action), nothingMatches);
    warnOfGaps(preview);
    if (nothingMatches) {
      filters.refuseUnknownNames();
      done(action, 0, filters.noneMatch());
      return ExitCode.OK;
    }
    if (total > 0) {
      screen()
          .say(
              Style.STRONG,
              "%s of %s: %s"
                  .formatted(
                      HumanFormat.deadLetters(total),
                      String.join(", ", tally.consumers()),
                      HumanFormat.verdicts(tally.verdicts())));
    }
    screen().say(explain(affected));
    long changed =
        affected == 0
            ? 0
            : apply(operator(preview.fingerprint()), preview.filter(), confirm("Go ahead?"));
    screen().blank();
    if (changed < affected) {
      warn(HumanFormat.leftAlone(affected - changed));
    }
    done(
        action,
        changed,
        changed == 0
            ? "Nothing was changed."
            : HumanFormat.deadLetters(changed) + " " + participle() + ".");
    checkResult(changed, affected);
    if (leadsToRedrive()) {
      next("To replay the safe ones", "redrive", filters.words("--verdict"), "--wait");
    } else {
      next("To see what is left", "causes");
    }
    return ExitCode.OK;
  }
}
