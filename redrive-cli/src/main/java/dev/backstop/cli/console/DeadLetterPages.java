package dev.backstop.cli.console;

import dev.backstop.cli.FixAdvice;
import dev.backstop.cli.MissingIds;
import dev.backstop.triage.Details;
import dev.backstop.triage.ParkedDetails;
import dev.backstop.triage.Payload;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The list of dead letters, and the page of one. Neither counts, so neither slows as they grow. */
final class DeadLetterPages {

  private final Triage triage;
  private final Viewings viewings;
  private final PageRenderer pages;

  DeadLetterPages(Triage triage, Viewings viewings, PageRenderer pages) {
    this.triage = triage;
    this.viewings = viewings;
    this.pages = pages;
  }

  void list(Context request) {
    Selection selection = Selection.of(request);
    Paging paging = Paging.of(request, "after");
    Map<String, Object> values = new HashMap<>(Map.of("selection", selection, "paging", paging));
    FilterErrors.keepOnPage(
        request,
        values,
        () -> {
          values.put("page", triage.list(selection.filter(), paging.cursor(), Paging.SIZE));
          values.put("missing", MissingIds.explain(triage, selection.filter()));
        });
    pages.render(request, "DeadLetters", values);
  }

  void show(Context request, boolean withPayload) {
    long id = RequestValues.id(request);
    Map<String, Object> values = new HashMap<>(Map.of("id", id));
    try {
      values.put("shown", triage.fingerprint(id));
      Details details = triage.show(id);
      values.put("details", details);
      values.put("canRehearse", FixAdvice.canRehearse(triage, details.deadLetter().consumer()));
      if (withPayload) {
        Payload payload = payloadOrWhyNot(id);
        values.put("payload", payload);
        if (payload.withheld() == null) {
          viewings.record(request, List.of(id), "shown in the console");
        }
      }
    } catch (TriageException e) {
      if (e.problem() != TriageException.Problem.NOT_FOUND) {
        throw e;
      }
      if (RefusedForm.of(request).because().isEmpty() && triage.showParked(id).isPresent()) {
        pages.redirect(request, "/parked/" + id);
      } else {
        values.put("audit", triage.auditOf(id));
        pages.render(request.status(HttpStatus.NOT_FOUND), "DeadLetterGone", values);
      }
      return;
    }
    values.put("audit", triage.auditOf(id));
    pages.render(request, "DeadLetter", values);
  }

  /** Sends the exact bytes of a dead letter or a parked message, as a file that no browser runs. */
  void download(Context request) {
    long id = RequestValues.id(request);
    Payload payload =
        triage.showParked(id).map(ParkedDetails::payload).orElseGet(() -> triage.payload(id));
    if (payload.withheld() != null) {
      throw new TriageException(
          TriageException.Problem.REFUSED, "the payload cannot be shown " + payload.withheld());
    }
    String which = request.pathParam("which");
    byte[] bytes =
        switch (which) {
          case "original" -> payload.original();
          case "edited" -> payload.edited();
          default -> null;
        };
    if (bytes == null) {
      throw ErrorPageException.noSuchPage();
    }
    viewings.record(request, List.of(id), "downloaded from the console");
    request
        .header("Content-Disposition", "attachment; filename=\"%d-%s.bin\"".formatted(id, which))
        .contentType("application/octet-stream")
        .result(bytes);
  }

  private Payload payloadOrWhyNot(long id) {
    try {
      return triage.payload(id);
    } catch (TriageException e) {
      if (e.problem() != TriageException.Problem.REFUSED) {
        throw e;
      }
      return new Payload(null, null, null, "(" + e.getMessage() + ")");
    }
  }
}
