package dev.backstop.cli.console;

import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A form that changed nothing, and comes back with the cause and with what was typed into it.
 *
 * @param because empty if no form was refused
 */
record RefusedForm(String because, Map<String, String> fields) {
  static final RefusedForm NONE = new RefusedForm("", Map.of());

  private static final String ATTRIBUTE = RefusedForm.class.getName();

  static RefusedForm of(Context request) {
    return Objects.requireNonNullElse(request.attribute(ATTRIBUTE), NONE);
  }

  /** For an error page, which has no form and a cause of its own. */
  static void forget(Context request) {
    request.attribute(ATTRIBUTE, NONE);
  }

  /** Handles a form with {@code change}. If that is refused, {@code form} shows the form again. */
  static Handler orAgain(Handler change, Handler form) {
    return request -> {
      try {
        change.handle(request);
      } catch (ErrorPageException | TriageException e) {
        ErrorPageException refusal = ErrorPageException.mendable(e);
        request.attribute(ATTRIBUTE, of(request, refusal));
        form.handle(request.status(refusal.status()));
      }
    };
  }

  private static RefusedForm of(Context request, ErrorPageException refusal) {
    Map<String, String> fields = new HashMap<>();
    request
        .formParamMap()
        .forEach((name, values) -> fields.put(name, RequestValues.lines(request, name)));
    if (refusal.status() != HttpStatus.BAD_REQUEST) {
      fields.remove("outcome"); // it answered a question that may be another by now
    }
    return new RefusedForm(String.valueOf(refusal.getMessage()), fields);
  }
}
