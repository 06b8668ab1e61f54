package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.triage.Repair;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Watches another repair: shows its progress, and counts what {@link EditCheck} warns of. */
final class CheckedRepair implements Repair {
  private final Repair repair;
  private final ScanStatus status;
  private final Map<String, Long> warnings = new LinkedHashMap<>();
  private long repaired;

  CheckedRepair(Repair repair, ScanStatus status) {
    this.repair = repair;
    this.status = status;
  }

  @Override
  public byte @Nullable [] apply(byte[] payload) throws IOException {
    byte[] after = repair.apply(payload.clone());
    if (after == null) {
      warnings.merge(
          "The payload is not a JSON object, or repeats a field, and is left as it is.",
          1L,
          Long::sum);
    } else if (!Arrays.equals(payload, after)) {
      EditCheck.warnings(payload, after).forEach(warning -> warnings.merge(warning, 1L, Long::sum));
    }
    status.show("Prepared " + HumanFormat.count(++repaired, "payload"));
    return after;
  }

  @Override
  public String description() {
    return repair.description();
  }

  List<String> warnings() {
    return warnings.entrySet().stream()
        .map(each -> HumanFormat.deadLetters(each.getValue()) + ": " + each.getKey())
        .toList();
  }
}
