package dev.backstop.cli.console;

import dev.backstop.cli.RepairedRecords;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Standing;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.Map;

/**
 * What replays of all kinds share: the list, the page of one, its confirmation and its cancelling.
 */
final class ReplayPages {
  static final int LISTED = 100;

  private final Triage triage;
  private final ChangeRequests changes;
  private final PageRenderer pages;

  ReplayPages(Triage triage, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.changes = changes;
    this.pages = pages;
  }

  static String address(Redrive replay) {
    return (replay.kind() == Redrive.Kind.REDRIVE ? "/redrives/" : "/replays/") + replay.id();
  }

  void list(Context request) {
    pages.render(request, "Replays", Map.of("replays", triage.replays(null, LISTED)));
  }

  void show(Context request) {
    Redrive replay = triage.redrive(RequestValues.id(request));
    if (replay.state() == Redrive.State.PLANNED) {
      pages.render(
          request,
          replay.kind() == Redrive.Kind.REPROCESS ? "ConfirmReprocess" : "Confirm",
          Map.of("redrive", replay));
      return;
    }
    Paging paging = Paging.of(request, "after");
    Map<String, Object> values = new HashMap<>(Map.of("paging", paging));
    switch (replay.kind()) {
      case REDRIVE, REPROCESS -> {
        values.put("redrive", replay);
        addUnprocessed(values, replay, paging);
      }
      case REHEARSAL -> {
        Rehearsal rehearsal = triage.rehearsal(replay.id());
        values.put("rehearsal", rehearsal);
        addUnprocessed(values, rehearsal.progress(), paging);
      }
      case RECONCILIATION -> addAccount(values, triage.reconciliation(replay.id()), paging);
    }
    pages.render(request, PageFormat.capital(replay.kind().label()), values);
  }

  private void addUnprocessed(Map<String, Object> values, Redrive replay, Paging paging) {
    // Finding them may read all its items, which is too much for a page that renews each second.
    if (replay.state().ended() && replay.failed() + replay.skipped() > 0) {
      values.put("unprocessed", triage.unprocessed(replay.id(), paging.cursor(), Paging.SIZE));
    }
  }

  private void addAccount(Map<String, Object> values, Reconciliation account, Paging paging) {
    Redrive replay = account.progress();
    values.put("account", account);
    if (replay.state().ended() && account.count(Standing.MISSING) > 0) {
      values.put("missing", triage.missing(replay.id(), paging.cursor(), Paging.SIZE));
    }
    if (replay.state().ended() && account.repaired() > 0) {
      RepairedRecords.cause(triage, replay).ifPresent(cause -> values.put("repairedCause", cause));
    }
  }

  void confirm(Context request) {
    long id = RequestValues.id(request);
    boolean planned = triage.redrive(id).state() == Redrive.State.PLANNED;
    Redrive replay = changes.operator(request).confirm(id, changes.reason(request));
    changes.done(
        request,
        planned ? Notice.NONE : new Notice("Nothing was changed: it was confirmed already.", false),
        address(replay));
  }

  void cancel(Context request) {
    Redrive replay =
        changes.operator(request).cancel(RequestValues.id(request), changes.reason(request));
    changes.done(request, Notice.NONE, address(replay));
  }
}
