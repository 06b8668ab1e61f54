package dev.backstop.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.EnumDeserializer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a number as an enum's ordinal where {@code @JsonFormat(shape = NUMBER)} asks for that.
 * Elsewhere the number may be a code, and would select an unrelated constant.
 */
final class OrdinalDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;

  private final boolean declared;

  private OrdinalDeserializer(JsonDeserializer<?> delegate, boolean declared) {
    super(delegate);
    this.declared = declared;
  }

  static JsonDeserializer<?> around(JsonDeserializer<?> deserializer, BeanDescription type) {
    return deserializer instanceof EnumDeserializer && type.findJsonValueAccessor() == null
        ? new OrdinalDeserializer(deserializer, type.findExpectedFormat().getShape().isNumeric())
        : deserializer;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
    return new OrdinalDeserializer(delegate, declared);
  }

  @Override
  public JsonDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) throws JsonMappingException {
    return new OrdinalDeserializer(
        super.createContextual(context, property).getDelegatee(),
        declared || findFormatOverrides(context, property, handledType()).getShape().isNumeric());
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      return super.deserialize(parser, context);
    }
    String name = handledType().getSimpleName();
    if (!declared) {
      context.reportInputMismatch(
          this,
          "Cannot read a number as %s: give its constants codes with @JsonValue, or ask for"
              + " ordinals with @JsonFormat(shape = JsonFormat.Shape.NUMBER)",
          name);
    }
    Object[] constants = handledType().getEnumConstants();
    int ordinal = parser.getIntValue();
    if (ordinal < 0 || ordinal >= constants.length) {
      context.reportInputMismatch(this, "%s has no constant with the ordinal %d", name, ordinal);
    }
    return constants[ordinal];
  }
}
