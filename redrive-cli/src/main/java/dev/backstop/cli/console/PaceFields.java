package dev.backstop.cli.console;

import dev.backstop.triage.RedriveOptions;
import io.javalin.http.Context;

/** Reads how a redrive or a reprocess is to run from its form. */
final class PaceFields {
  private PaceFields() {}

  static RedriveOptions read(Context request) {
    RedriveOptions options =
        request.formParam("letPass") == null
            ? RedriveOptions.defaults()
            : RedriveOptions.defaults().letPass();
    String canary = RequestValues.optional(request.formParam("canary"));
    if (canary != null) {
      options =
          options.canary(
              (int) Math.min(RequestValues.number("the canary", canary), Integer.MAX_VALUE));
    }
    String limit = RequestValues.optional(request.formParam("limit"));
    if (limit != null) {
      options = options.limit(RequestValues.number("the limit", limit));
    }
    String rate = RequestValues.optional(request.formParam("rate"));
    if (rate != null) {
      if (!rate.matches("\\d*\\.?\\d+")) {
        throw ErrorPageException.invalid(
            "the rate must be a number of messages a second, not '" + rate + "'");
      }
      options = options.rate(Double.parseDouble(rate));
    }
    return options;
  }
}
