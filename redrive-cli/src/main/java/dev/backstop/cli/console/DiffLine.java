package dev.backstop.cli.console;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One line of the difference between two payloads.
 *
 * @param tone its class in the style sheet; empty for a line that both have
 */
record DiffLine(String tone, String text) {
  private static final int CONTEXT = 2;
  private static final DiffLine GAP = new DiffLine("", "  …");

  /** The lines that differ, each with a few on both sides. A patch keeps the order of the rest. */
  static List<DiffLine> between(byte[] before, byte[] after) {
    List<DiffLine> all = align(new ArrayDeque<>(lines(before)), new ArrayDeque<>(lines(after)));
    List<DiffLine> shown = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      List<DiffLine> near =
          all.subList(Math.max(0, i - CONTEXT), Math.min(all.size(), i + CONTEXT + 1));
      if (near.stream().anyMatch(line -> !line.tone.isEmpty())) {
        shown.add(all.get(i));
      } else if (shown.isEmpty() || !shown.get(shown.size() - 1).equals(GAP)) {
        shown.add(GAP);
      }
    }
    return shown;
  }

  private static List<DiffLine> align(Deque<String> from, Deque<String> to) {
    Map<String, Integer> toCome = new HashMap<>();
    to.forEach(line -> toCome.merge(line, 1, Integer::sum));
    List<DiffLine> lines = new ArrayList<>();
    while (!from.isEmpty() || !to.isEmpty()) {
      if (!from.isEmpty() && toCome.getOrDefault(from.getFirst(), 0) == 0) {
        lines.add(new DiffLine("danger", "- " + from.removeFirst()));
        continue;
      }
      String line = to.removeFirst();
      toCome.merge(line, -1, Integer::sum);
      lines.add(
          line.equals(from.peekFirst())
              ? new DiffLine("", "  " + from.removeFirst())
              : new DiffLine("success", "+ " + line));
    }
    return lines;
  }

  /** Without the commas, since a new last field would otherwise change the line before it too. */
  private static List<String> lines(byte[] payload) {
    return ReadableBytes.whole(payload).lines().map(line -> line.replaceFirst(",$", "")).toList();
  }
}
