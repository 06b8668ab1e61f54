package dev.backstop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the messages, and none of the evidence, from what {@code redrive-cli export} wrote. */
final class ExportFile {
  private static final int FORMAT = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private ExportFile() {}

  static List<RawMessage> read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new IllegalArgumentException("There is no file " + file.toAbsolutePath());
    }
    List<RawMessage> messages = new ArrayList<>();
    try (InputStream in = Files.newInputStream(file);
        MappingIterator<JsonNode> entries = JSON.readerFor(JsonNode.class).readValues(in)) {
      while (entries.hasNextValue()) {
        messages.add(message(entries.nextValue()));
      }
    } catch (IOException | IllegalArgumentException e) {
      // A parser's message may quote a payload.
      String why = e instanceof IOException ? "it is not valid JSON or Base64" : e.getMessage();
      throw new IllegalArgumentException(
          "Cannot replay entry %d of %s: %s. Write the file with redrive-cli export."
              .formatted(messages.size() + 1, file, why));
    }
    if (messages.isEmpty()) {
      throw new IllegalArgumentException(
          file + " has no dead letters, so replaying it would test nothing");
    }
    return messages;
  }

  private static RawMessage message(JsonNode entry) throws IOException {
    if (entry.path("format").intValue() != FORMAT) {
      throw new IllegalArgumentException("its format is not " + FORMAT);
    }
    List<Header> headers = new ArrayList<>();
    for (JsonNode header : entry.path("headers")) {
      headers.add(Header.ofBytes(header.path("name").asText(), bytes(header, "value")));
    }
    return new RawMessage(
        Origin.parse(entry.path("origin").asText()),
        bytes(entry, "key"),
        bytes(entry, "payload"),
        List.copyOf(headers),
        entry.path("timestamp").asLong(),
        entry.hasNonNull("sequenceNumber")
            ? new BigInteger(entry.path("sequenceNumber").asText())
            : null);
  }

  private static byte @Nullable [] bytes(JsonNode object, String name) throws IOException {
    if (!object.hasNonNull(name)) {
      return object.path(name + "Base64").binaryValue();
    }
    if (!object.path(name).isTextual()) {
      throw new IllegalArgumentException("its " + name + " is not a string");
    }
    return object.path(name).textValue().getBytes(UTF_8);
  }
}
