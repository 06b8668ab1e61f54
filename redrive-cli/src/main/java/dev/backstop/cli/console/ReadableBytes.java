package dev.backstop.cli.console;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.backstop.cli.text.Text;
import dev.backstop.spi.StoredText;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Bytes in the form in which a person can best read them.
 *
 * @param cut whether only their beginning is shown
 */
record ReadableBytes(String format, String text, boolean cut) {
  private static final int MAX_CHARACTERS = 100_000;
  private static final int MAX_DUMPED = 4096;
  private static final int MAX_INLINE = 2000;
  private static final JsonFactory JSON = new JsonFactory();

  /** Indented JSON, or else text, or else a hex dump. */
  static ReadableBytes of(byte[] bytes) {
    Optional<String> text = Text.utf8(bytes);
    if (text.isEmpty()) {
      return new ReadableBytes("binary", dump(bytes), bytes.length > MAX_DUMPED);
    }
    Optional<String> json =
        text.filter(all -> all.length() <= MAX_CHARACTERS).flatMap(ReadableBytes::indented);
    String shown = json.orElse(text.get());
    return new ReadableBytes(
        json.isPresent() ? "JSON, indented" : "text",
        StoredText.of(shown, MAX_CHARACTERS),
        shown.length() > MAX_CHARACTERS);
  }

  /** A key or a header's value, as the CLI spells it. */
  static String inline(byte[] bytes) {
    return StoredText.of(Text.ofBytes(bytes), MAX_INLINE);
  }

  /** Goes token by token: a tree would round numbers and drop repeated names, hiding the bug. */
  private static Optional<String> indented(String text) {
    StringWriter out = new StringWriter();
    try (JsonParser parser = JSON.createParser(text);
        JsonGenerator generator = JSON.createGenerator(out)) {
      generator.setPrettyPrinter(
          new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
              .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
      if (parser.nextToken() == null || !parser.currentToken().isStructStart()) {
        return Optional.empty();
      }
      do {
        if (parser.currentToken().isNumeric()) {
          generator.writeNumber(parser.getText());
        } else {
          generator.copyCurrentEvent(parser);
        }
      } while (parser.nextToken() != null);
    } catch (IOException notJson) {
      return Optional.empty();
    }
    return Optional.of(out.toString());
  }

  private static String dump(byte[] bytes) {
    StringBuilder out = new StringBuilder();
    int length = Math.min(bytes.length, MAX_DUMPED);
    for (int start = 0; start < length; start += 16) {
      int end = Math.min(start + 16, length);
      out.append(
          "%04x  %-47s  "
              .formatted(start, HexFormat.ofDelimiter(" ").formatHex(bytes, start, end)));
      for (int i = start; i < end; i++) {
        out.append(bytes[i] >= ' ' && bytes[i] <= '~' ? (char) bytes[i] : '.');
      }
      out.append('\n');
    }
    return out.toString();
  }
}
