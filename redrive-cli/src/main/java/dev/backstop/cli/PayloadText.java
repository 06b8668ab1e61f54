package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Payload;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Payloads as a person reads them: as text where they are text, and otherwise in hexadecimal. */
final class PayloadText {
  private static final int BYTES_A_LINE = 16;
  private static final int MAX_HEX_BYTES = 4096;
  private static final int MAX_BESIDE_VIEW = 64;
  private static final int CONTEXT = 24;
  private static final int MAX_EXCERPT = 400;
  private static final HexFormat HEX = HexFormat.ofDelimiter(" ");

  private PayloadText() {}

  static void print(Screen screen, Payload payload) {
    String view = payload.readableView();
    if (view != null) {
      screen.blank();
      screen.say(Style.STRONG, "Readable view");
      screen.block(view);
    }
    int most = view == null ? MAX_HEX_BYTES : MAX_BESIDE_VIEW;
    OptionalLong id = payload.schemaId();
    String schema = id.isPresent() ? ", with the registry's schema id " + id.getAsLong() : "";
    print(screen, "Payload" + schema, payload.original(), most);
    print(screen, "Edited payload, which a redrive runs", payload.edited(), most);
  }

  /** Shows the part of a payload that an edit changes, with a little on both sides. */
  static void printChange(Screen screen, byte[] before, byte[] after) {
    boolean text = text(before).isPresent() && text(after).isPresent();
    String from = text ? new String(before, UTF_8) : HEX.formatHex(before);
    String to = text ? new String(after, UTF_8) : HEX.formatHex(after);
    int shorter = Math.min(from.length(), to.length());
    int head = 0;
    while (head < shorter && from.charAt(head) == to.charAt(head)) {
      head++;
    }
    int tail = 0;
    while (tail < shorter - head
        && from.charAt(from.length() - 1 - tail) == to.charAt(to.length() - 1 - tail)) {
      tail++;
    }
    screen.line("  - " + excerpt(from, head, tail));
    screen.line("  + " + excerpt(to, head, tail));
  }

  private static String excerpt(String text, int head, int tail) {
    int start = Math.max(0, head - CONTEXT);
    int end = Math.min(start + MAX_EXCERPT, text.length() - Math.max(0, tail - CONTEXT));
    return (start > 0 ? "..." : "")
        + text.substring(start, end)
        + (end < text.length() ? "..." : "");
  }

  private static void print(Screen screen, String title, byte @Nullable [] bytes, int most) {
    if (bytes == null) {
      return;
    }
    screen.blank();
    screen.say(Style.STRONG, title);
    text(bytes).ifPresentOrElse(screen::exactBlock, () -> printHex(screen, bytes, most));
  }

  /** Short Avro and Protobuf messages are often valid UTF-8, but begin with a control character. */
  private static Optional<String> text(byte[] bytes) {
    return Text.utf8(bytes).filter(text -> text.chars().noneMatch(c -> c < '\t'));
  }

  private static void printHex(Screen screen, byte[] bytes, int most) {
    for (int from = 0; from < Math.min(bytes.length, most); from += BYTES_A_LINE) {
      int to = Math.min(bytes.length, from + BYTES_A_LINE);
      String ascii = new String(bytes, from, to - from, ISO_8859_1).replaceAll("[^ -~]", ".");
      screen.line("  %04x  %-47s  %s".formatted(from, HEX.formatHex(bytes, from, to), ascii));
    }
    if (bytes.length > most) {
      screen.line(
          "  and " + HumanFormat.count(bytes.length - most, "more byte") + "; --raw writes all");
    }
  }
}
