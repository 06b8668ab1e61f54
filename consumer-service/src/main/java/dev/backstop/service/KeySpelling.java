package dev.backstop.service;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** How names are spelt in the file, and which one a misspelling meant. */
final class KeySpelling {
  private static final int LONGEST_NAME = 60;

  private KeySpelling() {}

  /** {@code maxInFlight} as {@code max-in-flight}. */
  static String key(String javaName) {
    return javaName.replaceAll("(?<=[a-z])([A-Z])", "-$1").toLowerCase(Locale.ROOT);
  }

  static Optional<String> closest(String given, Collection<String> known) {
    String word = bare(given);
    if (word.length() > LONGEST_NAME) {
      return Optional.empty();
    }
    return known.stream()
        .filter(name -> distance(word, bare(name)) <= Math.max(1, (word.length() + 1) / 3))
        .min(Comparator.comparingInt(name -> distance(word, bare(name))));
  }

  private static String bare(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_. ]", "");
  }

  /** The edits from one word to the other, a swap of neighbours counting as one. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
