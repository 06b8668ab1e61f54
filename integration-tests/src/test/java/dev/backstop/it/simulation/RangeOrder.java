package dev.backstop.it.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.spi.Replays;
import dev.backstop.triage.Redrive;
import java.util.List;

/**
 * An order to reconcile or to reprocess.
 *
 * @param version that is to run it
 * @param key the only one to reprocess; null for all
 */
record RangeOrder(
    Redrive.Kind kind,
    String version,
    long sinceMinute,
    String key,
    boolean repairs,
    boolean publishes,
    List<Replays.Cursor> cursors) {
  /** Whether the record lay in the range when the order was given. */
  boolean covers(Sent sent) {
    return (key == null || key.equals(sent.key()))
        && cursors.stream()
            .anyMatch(
                cursor ->
                    cursor.partition().equals(sent.partition())
                        && cursor.position() <= sent.offset()
                        && sent.offset() < cursor.end());
  }

  byte[] keyBytes() {
    return key == null ? null : key.getBytes(UTF_8);
  }
}
