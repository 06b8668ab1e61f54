package dev.backstop.cli.console;

import static dev.backstop.cli.console.Role.OPERATOR;
import static dev.backstop.cli.console.Role.PAYLOAD_READER;
import static dev.backstop.cli.console.Role.VIEWER;

import dev.backstop.triage.Triage;
import io.javalin.http.Handler;
import java.util.List;

/** The table of the console's addresses, each with the least role that may use it. */
final class Routes {
  private final GuardedRoutes routes;
  private final Triage triage;
  private final CountCache counts;
  private final PageRenderer pages;
  private final ChangeRequests changes;
  private final Viewings viewings;

  Routes(GuardedRoutes routes, Triage triage, CountCache counts, PageRenderer pages) {
    this.routes = routes;
    this.triage = triage;
    this.counts = counts;
    this.pages = pages;
    this.changes = new ChangeRequests(triage, counts, pages);
    this.viewings = new Viewings(triage);
  }

  void add() {
    OverviewPages overview = new OverviewPages(triage, counts, pages);
    routes.get("/", VIEWER, overview::overview);
    routes.get("/causes", VIEWER, overview::causes);
    routes.get("/causes/{cause}", VIEWER, overview::cause);
    routes.get("/find", VIEWER, new FindPage(triage, pages)::find);
    routes.get(
        AccessCheck.METRICS,
        VIEWER,
        request ->
            request.contentType(DepthMetrics.CONTENT_TYPE).result(DepthMetrics.of(triage.depth())));
    DeadLetterPages deadLetters = new DeadLetterPages(triage, viewings, pages);
    addDeadLetters(deadLetters);
    addParked(deadLetters);
    addReplays();
    addConsumers();
    Assets.addTo(routes);
  }

  private void addDeadLetters(DeadLetterPages deadLetters) {
    ChangePages change = new ChangePages(triage, changes, pages);
    EditPages edits = new EditPages(triage, changes, viewings, pages);
    Handler show = request -> deadLetters.show(request, false);
    routes.get("/dead-letters", VIEWER, deadLetters::list);
    routes.get("/dead-letters/{id}", VIEWER, show);
    routes.get(
        "/dead-letters/{id}/payload", PAYLOAD_READER, request -> deadLetters.show(request, true));
    routes.get("/dead-letters/{id}/payload/{which}", PAYLOAD_READER, deadLetters::download);
    routes.post("/dead-letters/{id}/resolve", OPERATOR, RefusedForm.orAgain(change::resolve, show));
    form("/dead-letters/{id}/edit", edits::askForPayload, edits::edit);
    form("/patch", edits::askForPatch, edits::patch);
    for (BulkChange bulk : BulkChange.values()) {
      form(
          bulk.path(),
          request -> change.ask(request, bulk),
          request -> change.apply(request, bulk));
    }
    routes.get("/audit", VIEWER, change::audit);
  }

  private void addParked(DeadLetterPages deadLetters) {
    ParkedPages parked = new ParkedPages(triage, counts, viewings, pages);
    ParkedChangePages change = new ParkedChangePages(triage, changes, pages);
    routes.get("/parked", VIEWER, parked::list);
    routes.get("/parked/causes", VIEWER, parked::causes);
    routes.get("/parked/{id}", VIEWER, request -> parked.show(request, false));
    routes.get("/parked/{id}/payload", PAYLOAD_READER, request -> parked.show(request, true));
    routes.get("/parked/{id}/payload/{which}", PAYLOAD_READER, deadLetters::download);
    for (ParkedChange each : ParkedChange.values()) {
      form(
          each.path(),
          request -> change.ask(request, each),
          request -> change.apply(request, each));
    }
    form("/erase", change::askToErase, change::erase);
  }

  private void addReplays() {
    RedrivePages redrives = new RedrivePages(triage, changes, pages);
    RehearsePages rehearse = new RehearsePages(triage, changes, pages);
    RangePages ranges = new RangePages(triage, counts, changes, pages);
    ReplayPages replays = new ReplayPages(triage, changes, pages);
    form("/redrive", redrives::dryRun, redrives::plan);
    form("/rehearse", rehearse::ask, rehearse::start);
    filledInForm("/reconcile", ranges::askToReconcile, ranges::reconcile);
    filledInForm("/reprocess", ranges::askToReprocess, ranges::planReprocess);
    routes.get("/redrives", VIEWER, redrives::list);
    routes.get("/replays", VIEWER, replays::list);
    for (String one : List.of("/redrives/{id}", "/replays/{id}")) {
      routes.get(one, VIEWER, replays::show);
      routes.post(one + "/confirm", OPERATOR, RefusedForm.orAgain(replays::confirm, replays::show));
      routes.post(one + "/cancel", OPERATOR, RefusedForm.orAgain(replays::cancel, replays::show));
    }
  }

  private void addConsumers() {
    ConsumerPages consumers = new ConsumerPages(triage, counts, changes, pages);
    OutboxPages outbox = new OutboxPages(triage, changes, pages);
    routes.get("/consumers", VIEWER, consumers::list);
    form("/pause", consumers::askToPause, consumers::pause);
    form("/resume", consumers::askToResume, consumers::resume);
    routes.get("/outbox", VIEWER, outbox::list);
    routes.get("/outbox/{id}", VIEWER, strict(outbox::show));
    routes.post(
        "/outbox/{id}", OPERATOR, strict(RefusedForm.orAgain(outbox::decide, outbox::show)));
  }

  /** An operator's form that posts to its own address, and comes back if it is refused. */
  private void form(String path, Handler ask, Handler change) {
    routes.get(path, OPERATOR, strict(ask));
    routes.post(path, OPERATOR, strict(RefusedForm.orAgain(change, ask)));
  }

  /** A form whose address only fills in its fields, so a mistyped parameter does no harm. */
  private void filledInForm(String path, Handler ask, Handler change) {
    routes.get(path, OPERATOR, ask);
    routes.post(path, OPERATOR, RefusedForm.orAgain(change, ask));
  }

  private static Handler strict(Handler page) {
    return request -> {
      Selection.refuseUnknownNames(request);
      page.handle(request);
    };
  }
}
