package dev.backstop.cli.console;

import static java.util.Objects.requireNonNull;

import dev.backstop.triage.Operator;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;

/** What all changes share: who makes them, why, and where the browser goes afterwards. */
final class ChangeRequests {
  private final Triage triage;
  private final CountCache counts;

  ChangeRequests(Triage triage, CountCache counts) {
    this.triage = triage;
    this.counts = counts;
  }

  /** The person of the form, who changes only what its fingerprint stands for. */
  Operator operator(Context request) {
    Operator operator = operatorOfAnything(request);
    String shown = request.formParam("shown");
    return shown == null ? operator : operator.onlyIfUnchanged(shown);
  }

  /** Acts under the name in the form, and remembers it for the next form. */
  Operator operatorOfAnything(Context request) {
    String name =
        RequestValues.required(
            request.formParam("operator"), "give your name, for the audit trail");
    Operator operator = triage.as(name);
    requireNonNull(AccessCheck.sessionOf(request)).operator(name);
    return operator;
  }

  String reason(Context request) {
    return RequestValues.required(
        request.formParam("reason"), "give a reason, for the audit trail");
  }

  /** Redirects, so that a reload does not repeat the change. */
  void done(Context request, Notice notice, String nextPage) {
    counts.forget();
    requireNonNull(AccessCheck.sessionOf(request)).leaveNotice(notice);
    request.redirect(nextPage, HttpStatus.SEE_OTHER);
  }
}
