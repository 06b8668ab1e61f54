package dev.backstop.cli.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object whose fields keep their order. Written in ASCII, so it is safe on a terminal. */
public final class JsonObject {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  /**
   * Adds a field: null, text, a number, a boolean, an instant, an object or a list of those. A list
   * that may not fit in memory can be an iterator, which is read as it is written.
   */
  public JsonObject put(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  /** Adds bytes as {@code name} if they are UTF-8, or else as {@code nameBase64}. */
  public JsonObject putBytes(String name, byte @Nullable [] bytes) {
    String text = bytes == null ? null : Text.utf8(bytes).orElse(null);
    return put(name, text)
        .put(
            name + "Base64",
            bytes == null || text != null ? null : Base64.getEncoder().encodeToString(bytes));
  }

  /** Writes the object and a line break, without flushing. */
  public void writeLine(OutputStream out) {
    try (JsonGenerator json = Factory.INSTANCE.createGenerator(out)) {
      write(json, this);
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof JsonObject object) {
      json.writeStartObject();
      for (Map.Entry<String, @Nullable Object> field : object.fields.entrySet()) {
        json.writeFieldName(field.getKey());
        write(json, field.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      write(json, list.iterator());
    } else if (value instanceof Iterator<?> items) {
      json.writeStartArray();
      while (items.hasNext()) {
        write(json, items.next());
      }
      json.writeEndArray();
    } else {
      json.writeObject(value instanceof Instant time ? time.toString() : value);
    }
  }

  /** Loaded only by commands that print JSON. */
  private static final class Factory {
    static final JsonFactory INSTANCE =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(
                StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            // Closing the brackets after a failure would pass off a cut list as whole.
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();
  }
}
