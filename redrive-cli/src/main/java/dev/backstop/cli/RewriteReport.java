package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.JsonObject;
import dev.backstop.postgres.StoredEncryption;
import dev.backstop.triage.Action;

/** What {@code encrypt} and {@code decrypt} both say of their results. */
final class RewriteReport {
  private RewriteReport() {}

  static JsonObject json(Action action, String consumer, StoredEncryption.Result result) {
    return new JsonObject()
        .put("action", action.label())
        .put("consumer", consumer)
        .put("changed", result.rewritten())
        .put("unreadable", result.unreadable());
  }

  static void failIfUnreadable(long rows, String ifLost) {
    if (rows > 0) {
      throw CommandErrors.refused(
          "The keyset does not open %s, left unchanged. Add the missing key and run this again. If it is lost, discard the messages that need it; %s."
              .formatted(HumanFormat.count(rows, "row"), ifLost));
    }
  }
}
