package dev.backstop.cli;

import dev.backstop.cli.text.JsonObject;
import dev.backstop.triage.Edit;

/** The record of one edit, for scripts and for people. */
final class EditViews {
  private static final int SHORT_HASH = 12;

  private EditViews() {}

  static JsonObject json(Edit edit) {
    return new JsonObject()
        .put("audit", edit.auditId())
        .put("origin", edit.origin().toString())
        .put("sha256Before", edit.sha256Before())
        .put("sha256After", edit.sha256After());
  }

  static String hashes(Edit edit) {
    String before = edit.sha256Before();
    return "SHA-256 %s to %s"
        .formatted(
            before == null ? "none" : before.substring(0, SHORT_HASH),
            edit.sha256After().substring(0, SHORT_HASH));
  }
}
