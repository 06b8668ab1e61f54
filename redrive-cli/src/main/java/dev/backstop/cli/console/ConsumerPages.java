package dev.backstop.cli.console;

import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Triage;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;

/** Each consumer with its live instances, and the forms that pause and resume it. */
final class ConsumerPages {
  private final Triage triage;
  private final CountCache counts;
  private final ChangeRequests changes;
  private final PageRenderer pages;

  ConsumerPages(Triage triage, CountCache counts, ChangeRequests changes, PageRenderer pages) {
    this.triage = triage;
    this.counts = counts;
    this.changes = changes;
    this.pages = pages;
  }

  void list(Context request) {
    CountCache.Counted<List<ConsumerStatus>> status = counts.get("status", triage::status);
    pages.render(request, "Consumers", Map.of("consumers", status.value(), "age", status.age()));
  }

  void askToPause(Context request) {
    ask(request, "Pause");
  }

  void askToResume(Context request) {
    ask(request, "Resume");
  }

  void pause(Context request) {
    String consumer = consumer(request);
    Operator operator = changes.operator(request);
    switch (String.valueOf(request.formParam("scope"))) {
      case "all" -> operator.pause(consumer, changes.reason(request));
      case "intake" -> operator.pauseIntake(consumer, changes.reason(request));
      default ->
          throw ErrorPageException.invalid("say whether to pause everything, or only the intake");
    }
    done(
        request,
        "Paused "
            + ("intake".equals(request.formParam("scope")) ? "the intake of " : "")
            + consumer);
  }

  void resume(Context request) {
    String consumer = consumer(request);
    changes.operator(request).resume(consumer, changes.reason(request));
    done(request, "Resumed " + consumer);
  }

  private void ask(Context request, String template) {
    String consumer = consumer(request);
    String shown = triage.fingerprintOfPause(consumer);
    ConsumerStatus status =
        triage.status().stream()
            .filter(each -> each.consumer().equals(consumer))
            .findAny()
            .orElseThrow(ErrorPageException::noSuchPage);
    pages.render(request, template, Map.of("status", status, "shown", shown));
  }

  private void done(Context request, String what) {
    changes.done(
        request, Notice.of(what + ". Its instances notice within a few seconds."), "/consumers");
  }

  private static String consumer(Context request) {
    return RequestValues.required(request.queryParam("consumer"), "name the consumer");
  }
}
