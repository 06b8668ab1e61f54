package dev.backstop.postgres.internal.database;

/** Text that a database of any encoding can store. */
public final class AsciiText {
  private AsciiText() {}

  /** Escapes each other character as Java does. */
  public static String of(String text) {
    StringBuilder ascii = new StringBuilder(text.length());
    text.chars().forEach(c -> ascii.append(c < 0x80 ? (char) c : "\\u%04x".formatted(c)));
    return ascii.toString();
  }
}
