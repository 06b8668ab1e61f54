package dev.backstop.cli.console;

import dev.backstop.cli.text.Cautions;
import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Action;
import dev.backstop.triage.ChangePreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ParkedTally;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Map;

/** The forms that change parked messages. Erasing also takes the dead letters that match. */
final class ParkedChangePages {
  private final Triage triage;
  private final ChangeRequests changes;
  private final PageRenderer pages;
  private final ShownTallies shown = new ShownTallies();

  ParkedChangePages(Triage triage, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.changes = changes;
    this.pages = pages;
  }

  void ask(Context request, ParkedChange change) {
    Selection selection = Selection.of(request);
    ParkedTally tally = triage.tallyParked(selection.filter());
    pages.render(
        request,
        "ParkedChange",
        Map.of(
            "change", change, "selection", selection, "tally", tally, "token", shown.keep(tally)));
  }

  void apply(Context request, ParkedChange change) {
    Operator operator = changes.operator(request);
    String reason = changes.reason(request);
    ParkedTally tally = shown.take(request);
    long changed = change.apply(operator, tally.filter(), reason);
    changes.done(
        request,
        change == ParkedChange.GIVE_UP && changed < tally.total()
            ? new Notice(
                change.notice(changed) + " " + Cautions.ranMeanwhile(tally.total() - changed),
                false)
            : Notice.of(changed, change.count(tally), change.notice(changed)),
        change == ParkedChange.RETRY ? "/parked/causes" : "/causes");
  }

  void askToErase(Context request) {
    Selection selection = Selection.of(request);
    // In this order, a message that dies in between is counted twice and not missed.
    ParkedTally parked = triage.tallyParked(selection.filter().forErasure());
    ChangePreview dead = triage.preview(Action.ERASE, selection.filter(), null);
    pages.render(
        request,
        "Erase",
        Map.of(
            "selection", selection, "parked", parked, "dead", dead, "token", shown.keep(parked)));
  }

  void erase(Context request) {
    Operator heldToDeadLetters = changes.operator(request);
    String reason = changes.reason(request);
    ParkedTally parked = shown.take(request);
    Filter dead = Selection.of(request).asCounted(request).filter();
    // The parked ones must go first, so this looks ahead to the dead letters' own check.
    if (!triage
        .preview(Action.ERASE, dead, null)
        .fingerprint()
        .equals(request.formParam("shown"))) {
      throw new ErrorPageException(
          HttpStatus.CONFLICT,
          "Refused",
          "Nothing was changed: the dead letters are no longer as they were shown. This is what matches now.");
    }
    long erased = changes.operatorOfAnything(request).eraseParked(parked.filter(), reason);
    try {
      erased += heldToDeadLetters.erase(dead, reason);
    } catch (TriageException e) {
      throw new TriageException(
          e.problem(),
          "%s erased. For the dead letters, %s"
              .formatted(HumanFormat.count(erased, "parked message"), e.getMessage()),
          e);
    }
    long count = RequestValues.shownCount(request);
    String done = "Erased " + HumanFormat.count(erased, "message") + ".";
    changes.done(
        request,
        erased < count
            ? new Notice(done + " " + Cautions.incompleteErasure(erased, count), false)
            : Notice.of(done),
        "/");
  }
}
