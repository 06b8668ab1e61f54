package dev.backstop.service;

import dev.backstop.spi.StoredText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What is wrong with one settings file, and on which lines its keys stand. */
final class FileErrors {
  private static final int MOST_SHOWN = 50;
  private static final int LONGEST_LINE = 2_000;

  /** Every mistake, one a line. */
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Refused(String report) {
      super(report);
    }
  }

  private record Mistake(int line, String key, String message) {}

  private final Path file;
  private final Map<String, Integer> lines = new HashMap<>();
  private final Set<String> unread = new HashSet<>();
  private final List<Mistake> found = new ArrayList<>();

  FileErrors(Path file) {
    this.file = file;
  }

  void locate(String key, int line) {
    lines.put(key, line);
  }

  boolean isInFile(String key) {
    return lines.containsKey(key);
  }

  /** Notes a key that could not be read, so that its absence is not reported as well. */
  void unreadable(String key, int line, String message) {
    unread.add(key);
    found.add(new Mistake(line, key, message));
  }

  /** Notes a setting that is wrong, unless that may only follow from an unreadable one. */
  void refuse(String key, String message) {
    if (unread.stream()
        .noneMatch(
            other ->
                other.equals(key) || parent(other).equals(key) || key.startsWith(other + "."))) {
      found.add(new Mistake(lineOf(key), key, message));
    }
  }

  /** Notes a key that has no place in the file. */
  void unknown(String key, int line, String message) {
    found.add(new Mistake(line, key, message));
  }

  /** Marks a key as meant but misspelt. */
  void excuse(String key) {
    unread.add(key);
  }

  /** Ends the reading with a mistake that leaves nothing else to check. Line 0 is no line. */
  Refused fatal(int line, String message) {
    found.add(new Mistake(line, "", message));
    return report();
  }

  void throwIfAny() {
    if (!found.isEmpty()) {
      throw report();
    }
  }

  private int lineOf(String key) {
    Integer line = lines.get(key);
    return line != null ? line : key.isEmpty() ? 0 : lineOf(parent(key));
  }

  private static String parent(String key) {
    return key.substring(0, Math.max(0, key.lastIndexOf('.')));
  }

  private Refused report() {
    String shown =
        found.stream()
            .sorted(Comparator.comparingInt(Mistake::line))
            .limit(MOST_SHOWN)
            .map(this::format)
            .collect(Collectors.joining("\n"));
    return new Refused(
        found.size() > MOST_SHOWN
            ? shown + "\nand " + (found.size() - MOST_SHOWN) + " more"
            : shown);
  }

  private String format(Mistake mistake) {
    String text =
        file
            + (mistake.line() > 0 ? ":" + mistake.line() : "")
            + (mistake.key().isEmpty() ? "" : ": " + mistake.key())
            + ": "
            + mistake.message();
    return StoredText.line(text, LONGEST_LINE, '?');
  }
}
