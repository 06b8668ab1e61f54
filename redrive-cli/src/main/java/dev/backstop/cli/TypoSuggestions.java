package dev.backstop.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Guesses at a mistyped word. Picocli's own guess for "cuases" is "erase". */
final class TypoSuggestions {
  private static final int MAX_SLIPS = 2;

  private TypoSuggestions() {}

  static Optional<String> closest(String word, Collection<String> known) {
    return known.stream()
        .filter(name -> Math.abs(name.length() - word.length()) <= MAX_SLIPS)
        .filter(name -> distance(word, name) <= Math.min(MAX_SLIPS, name.length() / 3))
        .min(Comparator.comparingInt(name -> distance(word, name)));
  }

  /** Levenshtein's. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[to.length()];
  }
}
