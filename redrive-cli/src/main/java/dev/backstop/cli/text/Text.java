package dev.backstop.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Makes other people's text safe for a terminal, and measures it. */
public final class Text {
  private static final String CUT = "...";
  private static final String BASE64 = "base64:";
  private static final Pattern UNSEEN_END = Pattern.compile("^\\p{Z}|\\p{Z}$|^$");
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+:,./][\\w@%+=:,./-]*");

  /** The first and last code point of each block that terminals draw two cells wide. */
  private static final int[] WIDE = {
    0x1100, 0x115f, 0x2e80, 0xa4cf, 0xac00, 0xd7a3, 0xf900, 0xfaff, 0xfe30, 0xfe6f, 0xff00, 0xff60,
    0xffe0, 0xffe6, 0x1f300, 0x1faff, 0x20000, 0x3fffd
  };

  private Text() {}

  /** Spells out line breaks and whatever else could drive a terminal, reorder text or hide it. */
  public static String printable(String text) {
    StringBuilder result = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              switch (c) {
                case '\n' -> result.append("\\n");
                case '\r' -> result.append("\\r");
                case '\t' -> result.append("\\t");
                default -> {
                  if (isPrintable(c)) {
                    result.appendCodePoint(c);
                  } else {
                    result.append(String.format(c > 0xffff ? "\\U%08x" : "\\u%04x", c));
                  }
                }
              }
            });
    return result.toString();
  }

  private static boolean isPrintable(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }

  /** The bytes as text, if they are valid UTF-8. */
  public static Optional<String> utf8(byte[] bytes) {
    try {
      return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }

  /** The bytes as text, or else as {@code base64:...}. */
  public static String ofBytes(byte[] bytes) {
    return utf8(bytes).orElseGet(() -> BASE64 + Base64.getEncoder().encodeToString(bytes));
  }

  /**
   * A key as {@link #keyBytes} reads it back: as text if that shows every byte, and otherwise as
   * {@code base64:...}.
   */
  public static String ofKey(byte[] key) {
    return utf8(key)
        .filter(
            text ->
                printable(text).equals(text)
                    && !text.startsWith(BASE64)
                    && !UNSEEN_END.matcher(text).find())
        .orElseGet(() -> BASE64 + Base64.getEncoder().encodeToString(key));
  }

  /** A key that is text but has to be typed in Base64, between quotes for a person to read. */
  public static Optional<String> keyAsQuoted(byte[] key) {
    return utf8(key)
        .filter(text -> !text.equals(ofKey(key)))
        .map(text -> '"' + printable(text) + '"');
  }

  /** The key that {@link #ofKey} spells like this, or else the text itself in UTF-8. */
  public static byte[] keyBytes(String text) {
    if (text.startsWith(BASE64)) {
      try {
        byte[] key = Base64.getDecoder().decode(text.substring(BASE64.length()));
        return ofKey(key).equals(text) ? key : text.getBytes(UTF_8);
      } catch (IllegalArgumentException notBase64) {
        return text.getBytes(UTF_8);
      }
    }
    return text.getBytes(UTF_8);
  }

  /** An option and its value as a shell reads them back. */
  public static String option(String name, String value) {
    return name + (value.startsWith("-") ? "=" : " ") + shellWord(value);
  }

  /** The text as one word of a shell command. */
  public static String shellWord(String text) {
    return PLAIN_WORD.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** How many cells printable text takes. */
  public static int width(String text) {
    return text.codePoints().map(Text::width).sum();
  }

  private static int width(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK) {
      return 0;
    }
    for (int i = 0; i < WIDE.length && c >= WIDE[i]; i += 2) {
      if (c <= WIDE[i + 1]) {
        return 2;
      }
    }
    return 1;
  }

  /** Cuts printable text to a width, and shows that it did. */
  public static String cut(String text, int width) {
    return width(text) <= width
        ? text
        : text.substring(0, endOf(text, 0, width - CUT.length())) + CUT;
  }

  /** Breaks printable text into lines, at spaces where it can. */
  static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    int start = 0;
    for (int end = endOf(text, 0, width); end < text.length(); end = endOf(text, start, width)) {
      int space = text.substring(start, end + 1).lastIndexOf(' ');
      lines.add(text.substring(start, space > 0 ? start + space : end));
      start = space > 0 ? start + space + 1 : end;
    }
    lines.add(text.substring(start));
    return lines;
  }

  private static int endOf(String text, int start, int width) {
    int end = start;
    for (long used = 0; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
      used += width(text.codePointAt(end));
      if (used > width) {
        break;
      }
    }
    return end;
  }
}
