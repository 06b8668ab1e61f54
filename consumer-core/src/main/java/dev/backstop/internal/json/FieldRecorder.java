package dev.backstop.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notes the names of one object's own fields while a deserializer reads it. */
final class FieldRecorder extends JsonParserDelegate {
  private final List<String> names = new ArrayList<>();
  private int values;
  // Counted here, since the parsers that replay buffered tokens do not keep a reliable depth.
  private int depth;

  /** The parser is at the start of the object, or at one of its field names. */
  FieldRecorder(JsonParser parser) throws IOException {
    super(parser);
    if (parser.hasToken(JsonToken.FIELD_NAME)) {
      names.add(parser.currentName());
    }
  }

  List<String> names() {
    return names;
  }

  /** How many values the object, or the array that stands for it, has. */
  int values() {
    return values;
  }

  @Override
  public @Nullable JsonToken nextToken() throws IOException {
    JsonToken token = delegate.nextToken();
    if (token == null) {
      return null;
    }
    if (token.isStructEnd()) {
      depth--;
    } else if (depth == 0 && token == JsonToken.FIELD_NAME) {
      names.add(delegate.currentName());
    } else if (depth == 0) {
      values++;
    }
    if (token.isStructStart()) {
      depth++;
    }
    return token;
  }

  @Override
  public @Nullable JsonToken nextValue() throws IOException {
    JsonToken token = nextToken();
    return token == JsonToken.FIELD_NAME ? nextToken() : token;
  }

  @Override
  public JsonParser skipChildren() throws IOException {
    if (hasToken(JsonToken.START_OBJECT) || hasToken(JsonToken.START_ARRAY)) {
      delegate.skipChildren();
      depth--;
    }
    return this;
  }
}
