package dev.backstop.spi;

/** Makes any text fit to store in PostgreSQL. */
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
}
