package dev.backstop.cli.console;

import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import java.util.Map;

/** Shows a bad filter beside its form, where it can be mended, and not on an error page. */
final class FilterErrors {
  private FilterErrors() {}

  /** Runs the query. If its filter is bad, adds an {@code error} to the template's values. */
  static void keepOnPage(Context request, Map<String, Object> values, Runnable query) {
    ErrorPageException refusal;
    try {
      query.run();
      return;
    } catch (ErrorPageException e) {
      refusal = e;
    } catch (TriageException e) {
      refusal = ErrorPageException.of(e);
    }
    if (refusal.status().isServerError()) {
      throw refusal;
    }
    request.status(refusal.status());
    values.put("error", String.valueOf(refusal.getMessage()));
  }
}
