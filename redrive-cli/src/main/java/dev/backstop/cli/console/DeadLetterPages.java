package dev.backstop.cli.console;

import dev.backstop.cli.MissingIds;
import dev.backstop.triage.ParkedDetails;
import dev.backstop.triage.Payload;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.HashMap;
import java.util.Map;

/** The list of dead letters, and the page of one. Neither counts, so neither slows as they grow. */
final class DeadLetterPages {

  private final Triage triage;
  private final PageRenderer pages;

  DeadLetterPages(Triage triage, PageRenderer pages) {
    this.triage = triage;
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
    Map<String, Object> values = new HashMap<>(Map.of("id", id, "audit", triage.auditOf(id)));
    try {
      values.put("shown", triage.fingerprint(id));
      values.put("details", triage.show(id));
      if (withPayload) {
        values.put("payload", triage.payload(id));
      }
    } catch (TriageException e) {
      if (e.problem() != TriageException.Problem.NOT_FOUND) {
        throw e;
      }
      if (RefusedForm.of(request).because().isEmpty() && triage.showParked(id).isPresent()) {
        request.redirect("/parked/" + id, HttpStatus.SEE_OTHER);
      } else {
        pages.render(request.status(HttpStatus.NOT_FOUND), "DeadLetterGone", values);
      }
      return;
    }
    pages.render(request, "DeadLetter", values);
  }

  /** Sends the exact bytes of a dead letter or a parked message, as a file that no browser runs. */
  void download(Context request) {
    long id = RequestValues.id(request);
    Payload payload =
        triage.showParked(id).map(ParkedDetails::payload).orElseGet(() -> triage.payload(id));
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
    request
        .header("Content-Disposition", "attachment; filename=\"%d-%s.bin\"".formatted(id, which))
        .contentType("application/octet-stream")
        .result(bytes);
  }
}
