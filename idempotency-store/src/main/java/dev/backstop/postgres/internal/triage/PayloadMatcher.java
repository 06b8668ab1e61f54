package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.backstop.spi.FieldCondition;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests JSON against conditions on its fields, in one pass and without building a tree. */
final class PayloadMatcher {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final List<FieldCondition> conditions;

  PayloadMatcher(List<String> conditions) {
    this.conditions = conditions.stream().map(FieldCondition::parse).toList();
  }

  boolean matches(StoredPayload stored) {
    return matchesPayload(stored.bytes()) || matchesView(stored.view());
  }

  /** Whether there is JSON to look at, or nothing at all, as in a tombstone. */
  boolean canRead(StoredPayload stored) {
    byte[] bytes = stored.bytes();
    String view = stored.view();
    return bytes == null
        || (view != null && view.stripLeading().startsWith("{"))
        || read(bytes, new BitSet());
  }

  /** Whether the payload is one JSON value that meets every condition. */
  boolean matchesPayload(byte @Nullable [] payload) {
    BitSet met = new BitSet();
    return payload != null && read(payload, met) && met.cardinality() == conditions.size();
  }

  /** A view may have been cut or redacted, so the fields before a flaw count. */
  boolean matchesView(@Nullable String view) {
    BitSet met = new BitSet();
    if (view != null) {
      read(view.getBytes(UTF_8), met);
    }
    return met.cardinality() == conditions.size();
  }

  /** Notes the conditions that are met, and tells whether the bytes are one JSON value. */
  private boolean read(byte[] bytes, BitSet met) {
    try (JsonParser json = JSON.createParser(bytes)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        for (int i = 0; token.isScalarValue() && i < conditions.size(); i++) {
          FieldCondition condition = conditions.get(i);
          if (isAt(json.getParsingContext(), condition.path(), condition.path().size() - 1)
              && hasValue(json, condition.value())) {
            met.set(i);
          }
        }
        if (json.getParsingContext().inRoot()) {
          return json.nextToken() == null;
        }
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  /** An array is entered by an index in the path, or else at any element. */
  private static boolean isAt(JsonStreamContext place, List<String> path, int last) {
    if (place.inRoot()) {
      return last < 0;
    }
    String name =
        place.inArray() ? Integer.toString(place.getCurrentIndex()) : place.getCurrentName();
    return (last >= 0 && path.get(last).equals(name) && isAt(place.getParent(), path, last - 1))
        || (place.inArray() && isAt(place.getParent(), path, last));
  }

  private static boolean hasValue(JsonParser json, String value) throws IOException {
    if (!json.currentToken().isNumeric()) {
      return json.getText().equals(value);
    }
    try {
      return json.getDecimalValue().compareTo(new BigDecimal(value)) == 0;
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
