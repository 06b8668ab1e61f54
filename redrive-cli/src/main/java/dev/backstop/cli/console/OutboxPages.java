package dev.backstop.cli.console;

import dev.backstop.triage.Operator;
import dev.backstop.triage.SetAside;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Map;

/** The published messages that their broker will not accept. */
final class OutboxPages {
  private final Triage triage;
  private final ChangeRequests changes;
  private final PageRenderer pages;

  OutboxPages(Triage triage, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.changes = changes;
    this.pages = pages;
  }

  void list(Context request) {
    String consumer = RequestValues.optional(request.queryParam("consumer"));
    Paging paging = Paging.of(request, "after");
    pages.render(
        request,
        "Outbox",
        Map.of(
            "selection",
            Selection.ALL.with("consumer", consumer),
            "paging",
            paging,
            "page",
            triage.setAside(consumer, paging.cursor(), Paging.SIZE)));
  }

  void show(Context request) {
    long id = RequestValues.id(request);
    SetAside message =
        triage.setAside(null, id - 1, 1).items().stream()
            .filter(found -> found.id() == id)
            .findAny()
            .orElseThrow(
                () ->
                    new ErrorPageException(
                        HttpStatus.NOT_FOUND,
                        "Not found",
                        "Outbox message %d is not set aside. The audit trail shows if it was retried or dropped."
                            .formatted(id)));
    pages.render(request, "SetAside", Map.of("message", message));
  }

  void decide(Context request) {
    long id = RequestValues.id(request);
    Operator operator = changes.operator(request);
    switch (String.valueOf(request.formParam("outcome"))) {
      case "retry" -> {
        operator.retrySetAside(id, changes.reason(request));
        changes.done(request, Notice.of("Message " + id + " is back in the outbox."), "/outbox");
      }
      case "drop" -> {
        operator.dropSetAside(id, changes.reason(request));
        changes.done(request, Notice.of("Dropped message " + id + "."), "/outbox");
      }
      default -> throw ErrorPageException.invalid("say whether to send it again or to drop it");
    }
  }
}
