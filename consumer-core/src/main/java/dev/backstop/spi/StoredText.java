package dev.backstop.spi;

/** Makes any text fit to store in PostgreSQL, or to show on one line. */
public final class StoredText {
  private StoredText() {}

  /** Escapes NUL and lone surrogates, and cuts between code points near {@code maxLength}. */
  public static String of(String text, int maxLength) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); ) {
      if (out.length() >= maxLength) {
        return out.append('…').toString();
      }
      int c = text.codePointAt(i);
      if (c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
        out.append("\\u%04x".formatted(c));
      } else {
        out.appendCodePoint(c);
      }
      i += Character.charCount(c);
    }
    return out.toString();
  }

  /**
   * One printable line of at most {@code maxLength} characters, for a log, a header or an error. A
   * line that was cut ends in an ellipsis.
   *
   * @param standIn replaces each character that could break the line, drive a terminal or hide text
   */
  public static String line(String text, int maxLength, char standIn) {
    if (text.length() <= maxLength && isPlainAscii(text)) {
      return text; // Tracing asks for every message's key.
    }
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length() && out.length() <= maxLength; ) {
      int c = text.codePointAt(i);
      out.appendCodePoint(isPrintable(c) ? c : standIn);
      i += Character.charCount(c);
    }
    if (out.length() > maxLength) {
      out.setLength(
          Character.isLowSurrogate(out.charAt(maxLength - 1)) ? maxLength - 2 : maxLength - 1);
      out.append('…');
    }
    return out.toString();
  }

  private static boolean isPlainAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  private static boolean isPrintable(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.PRIVATE_USE,
          Character.UNASSIGNED,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }
}
