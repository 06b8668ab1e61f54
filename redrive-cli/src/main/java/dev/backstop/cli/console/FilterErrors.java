package dev.backstop.cli.console;

import dev.backstop.triage.TriageException;
import io.javalin.http.Context;
import java.util.Map;

/** Shows a bad filter beside its form, where it can be mended, and not on an error page. */
final class FilterErrors {
  private FilterErrors() {}

  /** Runs the query. If its filter is bad, adds an {@code error} to the template's values. */
  static void keepOnPage(Context request, Map<String, Object> values, Runnable query) {
    Refusal refusal;
    try {
      query.run();
      return;
    } catch (Refusal e) {
      refusal = e;
    } catch (TriageException e) {
      refusal = Refusal.of(e);
    }
    if (refusal.status().isServerError()) {
      throw refusal;
    }
    request.status(refusal.status());
    values.put("error", String.valueOf(refusal.getMessage()));
  }
}
