package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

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
  private static final int MAX_INLINE = 200;
  private static final JsonFactory JSON = new JsonFactory();

  /** Indented JSON, or else text, or else a hex dump. */
  static ReadableBytes of(byte[] bytes) {
    // Short Avro and Protobuf messages are often valid UTF-8, but have control characters.
    Optional<String> text = Text.utf8(bytes).filter(all -> all.chars().noneMatch(c -> c < '\t'));
    if (text.isEmpty()) {
      return hex(bytes);
    }
    Optional<String> json =
        text.filter(all -> all.length() <= MAX_CHARACTERS).flatMap(ReadableBytes::indented);
    String shown = json.orElse(text.get().replace("\t", "\\t"));
    return new ReadableBytes(
        json.isPresent() ? "JSON, indented" : "text",
        StoredText.of(shown, MAX_CHARACTERS),
        shown.length() > MAX_CHARACTERS);
  }

  /** All of a text, indented if it is JSON. */
  static String whole(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return indented(text).orElse(text);
  }

  static ReadableBytes hex(byte[] bytes) {
    return new ReadableBytes("binary", dump(bytes), bytes.length > MAX_DUMPED);
  }

  /** As much of a key as a list has room for. */
  static String inline(byte[] key) {
    return Text.cut(Text.ofKey(key), MAX_INLINE);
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
