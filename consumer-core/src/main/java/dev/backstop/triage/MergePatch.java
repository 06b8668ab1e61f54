package dev.backstop.triage;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.backstop.spi.Hashes;
import dev.backstop.triage.TriageException.Problem;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** See {@link PayloadEditor#mergePatch}. */
final class MergePatch implements PayloadEditor {
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private static final Pattern DUPLICATE = Pattern.compile("Duplicate field( '\\P{C}{1,100}')?");

  private final ObjectNode patch;
  private final long digest;

  MergePatch(byte[] json) {
    JsonNode read;
    try {
      read = read(json);
    } catch (IOException e) {
      throw invalid(flaw(e));
    }
    if (json.length == 0) {
      throw invalid("is empty");
    }
    if (!(read instanceof ObjectNode object)) {
      throw invalid(
          read.isArray()
              ? "is an array, like a JSON Patch of operations"
              : "is not one JSON object");
    }
    if (object.isEmpty()) {
      throw invalid("has no fields");
    }
    this.patch = object;
    this.digest = Hashes.digest(json);
  }

  @Override
  public byte @Nullable [] apply(byte[] payload) throws IOException {
    JsonNode before;
    try {
      before = read(payload);
    } catch (IOException notJson) {
      return null;
    }
    if (!before.isObject()) {
      return null;
    }
    JsonNode after = merge(before.deepCopy(), patch);
    return after.equals(before) ? payload : JSON.writeValueAsBytes(after);
  }

  @Override
  public String description() {
    return "patch sha256=" + HexFormat.of().toHexDigits(digest);
  }

  private static JsonNode merge(JsonNode target, JsonNode patch) {
    if (!patch.isObject()) {
      return patch;
    }
    ObjectNode merged = target instanceof ObjectNode object ? object : JSON.createObjectNode();
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      if (field.getValue().isNull()) {
        merged.remove(field.getKey());
      } else {
        merged.set(field.getKey(), merge(merged.path(field.getKey()), field.getValue()));
      }
    }
    return merged;
  }

  /** A missing node unless the bytes hold exactly one value. */
  private static JsonNode read(byte[] bytes) throws IOException {
    try (JsonParser json = JSON.createParser(bytes)) {
      JsonNode value = json.nextToken() == null ? JSON.missingNode() : value(json);
      return json.nextToken() == null ? value : JSON.missingNode();
    }
  }

  /** Keeps each number as it was written: an amount of 100.00 must not become 1E+2. */
  private static JsonNode value(JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.START_OBJECT) {
      ObjectNode object = JSON.createObjectNode();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        object.set(name, value(json));
      }
      return object;
    }
    if (json.currentToken() == JsonToken.START_ARRAY) {
      ArrayNode array = JSON.createArrayNode();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        array.add(value(json));
      }
      return array;
    }
    return json.currentToken().isNumeric()
        ? JSON.getNodeFactory().rawValueNode(new RawValue(json.getText()))
        : JSON.readTree(json);
  }

  /** Jackson's own message may quote the patch, and is written for programmers. */
  private static String flaw(IOException e) {
    String message = String.valueOf(e.getMessage());
    if (message.startsWith("Invalid UTF-")) {
      return "is not UTF-8; save it as that";
    }
    JsonLocation at = e instanceof JsonProcessingException json ? json.getLocation() : null;
    Matcher duplicate = DUPLICATE.matcher(message);
    return (duplicate.lookingAt()
            ? "repeats a field" + Objects.toString(duplicate.group(1), "")
            : "is not valid JSON")
        + (at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr()));
  }

  private static TriageException invalid(String why) {
    return new TriageException(
        Problem.INVALID,
        "the patch " + why + "; a merge patch looks like {\"currency\":\"JPY\",\"obsolete\":null}");
  }
}
