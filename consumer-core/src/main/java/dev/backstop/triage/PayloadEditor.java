package dev.backstop.triage;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Makes a new payload from an old one, for {@link Triage#previewEdit}. */
public interface PayloadEditor {
  /**
   * The payload that a dead letter is to run with. It is asked once for each, and any exception
   * ends the preview.
   *
   * @param payload the latest edit, or else the original; the editor's to keep
   * @return null or the same bytes to leave this dead letter as it is
   */
  byte @Nullable [] apply(byte[] payload) throws IOException;

  /** What it is, for the audit trail, which must hold nothing from a message. */
  default String description() {
    return "function";
  }

  /**
   * A JSON merge patch, as in RFC 7386: its fields replace those of the payload, objects are
   * merged, and null removes a field. Other values keep their spelling, but not the spaces between
   * them. A payload that is not a JSON object is left as it is.
   *
   * @throws TriageException if the patch is not one JSON object, or is empty
   */
  static PayloadEditor mergePatch(byte[] json) {
    return new MergePatch(json);
  }
}
