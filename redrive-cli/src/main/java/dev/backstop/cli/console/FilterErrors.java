package dev.backstop.cli.console;

import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import java.util.Map;

/** Shows a bad filter beside its form, where it can be mended, and not on an error page. */
final class FilterErrors {
  private FilterErrors() {}

  /** Runs the query. If its filter is bad, adds an {@code error} to the template's values. */
  static void keepOnPage(Context request, Map<String, Object> values, Runnable query) {
    try {
      query.run();
    } catch (ErrorPageException | TriageException e) {
      ErrorPageException refusal = ErrorPageException.mendable(e);
      request.status(refusal.status());
      values.put("error", String.valueOf(refusal.getMessage()));
    }
  }
}
