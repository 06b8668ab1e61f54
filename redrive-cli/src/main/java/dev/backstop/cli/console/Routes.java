package dev.backstop.cli.console;

import dev.backstop.triage.Triage;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Handler;

/** The table of the console's addresses. */
final class Routes {
  private final RoutesConfig routes;
  private final Triage triage;
  private final CountCache counts;
  private final PageRenderer pages;
  private final ChangeRequests changes;

  Routes(RoutesConfig routes, Triage triage, CountCache counts, PageRenderer pages) {
    this.routes = routes;
    this.triage = triage;
    this.counts = counts;
    this.pages = pages;
    this.changes = new ChangeRequests(triage, counts);
  }

  void add() {
    OverviewPages overview = new OverviewPages(triage, counts, pages);
    routes.get("/", overview::overview);
    routes.get("/causes", overview::causes);
    routes.get("/causes/{cause}", overview::cause);
    routes.get("/find", new FindPage(triage, pages)::find);
    routes.get(
        "/metrics",
        request ->
            request.contentType(DepthMetrics.CONTENT_TYPE).result(DepthMetrics.of(triage.depth())));
    DeadLetterPages deadLetters = new DeadLetterPages(triage, pages);
    addDeadLetters(deadLetters);
    addParked(deadLetters);
    addRedrives();
    addConsumers();
  }

  private void addDeadLetters(DeadLetterPages deadLetters) {
    ChangePages change = new ChangePages(triage, changes, pages);
    EditPages edits = new EditPages(triage, changes, pages);
    Handler show = request -> deadLetters.show(request, false);
    routes.get("/dead-letters", deadLetters::list);
    routes.get("/dead-letters/{id}", show);
    routes.get("/dead-letters/{id}/payload", request -> deadLetters.show(request, true));
    routes.get("/dead-letters/{id}/payload/{which}", deadLetters::download);
    routes.post("/dead-letters/{id}/resolve", RefusedForm.orAgain(change::resolve, show));
    form("/dead-letters/{id}/edit", edits::askForPayload, edits::edit);
    form("/repair", edits::askForPatch, edits::repair);
    for (BulkChange bulk : BulkChange.values()) {
      form(
          bulk.path(),
          request -> change.ask(request, bulk),
          request -> change.apply(request, bulk));
    }
    routes.get("/audit", change::audit);
  }

  private void addParked(DeadLetterPages deadLetters) {
    ParkedPages parked = new ParkedPages(triage, counts, pages);
    ParkedChangePages change = new ParkedChangePages(triage, changes, pages);
    routes.get("/parked", parked::list);
    routes.get("/parked/causes", parked::causes);
    routes.get("/parked/{id}", request -> parked.show(request, false));
    routes.get("/parked/{id}/payload", request -> parked.show(request, true));
    routes.get("/parked/{id}/payload/{which}", deadLetters::download);
    for (ParkedChange each : ParkedChange.values()) {
      form(
          each.path(),
          request -> change.ask(request, each),
          request -> change.apply(request, each));
    }
    form("/erase", change::askToErase, change::erase);
  }

  private void addRedrives() {
    RedrivePages redrives = new RedrivePages(triage, changes, pages);
    form("/redrive", redrives::dryRun, redrives::plan);
    routes.get("/redrives", redrives::list);
    routes.get("/redrives/{id}", redrives::show);
    routes.post("/redrives/{id}/confirm", RefusedForm.orAgain(redrives::confirm, redrives::show));
    routes.post("/redrives/{id}/cancel", RefusedForm.orAgain(redrives::cancel, redrives::show));
  }

  private void addConsumers() {
    ConsumerPages consumers = new ConsumerPages(triage, counts, changes, pages);
    OutboxPages outbox = new OutboxPages(triage, changes, pages);
    routes.get("/consumers", consumers::list);
    form("/pause", consumers::askToPause, consumers::pause);
    form("/resume", consumers::askToResume, consumers::resume);
    routes.get("/outbox", outbox::list);
    form("/outbox/{id}", outbox::show, outbox::decide);
  }

  /** A form that posts to its own address, and comes back if it is refused. */
  private void form(String path, Handler ask, Handler change) {
    routes.get(path, strict(ask));
    routes.post(path, strict(RefusedForm.orAgain(change, ask)));
  }

  private static Handler strict(Handler page) {
    return request -> {
      Selection.refuseUnknownNames(request);
      page.handle(request);
    };
  }
}
