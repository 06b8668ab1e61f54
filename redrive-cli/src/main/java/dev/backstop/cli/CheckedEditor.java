package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.PayloadEditor;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Watches another editor: shows its progress, and counts what {@link EditCheck} warns of. */
final class CheckedEditor implements PayloadEditor {
  private final PayloadEditor editor;
  private final ScanStatus status;
  private final Map<String, Long> warnings = new LinkedHashMap<>();
  private long edited;

  CheckedEditor(PayloadEditor editor, ScanStatus status) {
    this.editor = editor;
    this.status = status;
  }

  @Override
  public byte @Nullable [] apply(byte[] payload) throws IOException {
    byte[] after = editor.apply(payload.clone());
    if (after == null) {
      warnings.merge(
          "The payload is not a JSON object, or repeats a field, and is left as it is.",
          1L,
          Long::sum);
    } else if (!Arrays.equals(payload, after)) {
      EditCheck.warnings(payload, after).forEach(warning -> warnings.merge(warning, 1L, Long::sum));
    }
    status.show("Prepared " + HumanFormat.count(++edited, "payload"));
    return after;
  }

  @Override
  public String description() {
    return editor.description();
  }

  List<String> warnings() {
    return warnings.entrySet().stream()
        .map(each -> HumanFormat.deadLetters(each.getValue()) + ": " + each.getKey())
        .toList();
  }
}
