package dev.backstop.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets Jackson read a number, a time or the like, then holds the result to {@link ScalarRules}. */
final class CheckedScalarDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;

  // A pattern is the user's own word on which parts of the text matter.
  private final boolean hasPattern;

  CheckedScalarDeserializer(JsonDeserializer<?> delegate, boolean hasPattern) {
    super(delegate);
    this.hasPattern = hasPattern;
  }

  static boolean suits(Class<?> type) {
    boolean ofTheJdk = type.getName().startsWith("java.");
    return type.isPrimitive()
        || type.getPackage() == ZoneId.class.getPackage()
        || (ofTheJdk
            && Stream.of(
                    Number.class,
                    Boolean.class,
                    Character.class,
                    UUID.class,
                    Currency.class,
                    Date.class,
                    Calendar.class,
                    OptionalInt.class,
                    OptionalLong.class,
                    OptionalDouble.class)
                .anyMatch(scalar -> scalar.isAssignableFrom(type)));
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
    return new CheckedScalarDeserializer(delegate, hasPattern);
  }

  @Override
  public JsonDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) throws JsonMappingException {
    return new CheckedScalarDeserializer(
        super.createContextual(context, property).getDelegatee(),
        findFormatOverrides(context, property, handledType()).hasPattern());
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    JsonToken token = parser.currentToken();
    Class<?> type = handledType();
    if (token == JsonToken.VALUE_NUMBER_INT && (type == long.class || type == int.class)) {
      return _delegatee.deserialize(parser, context); // the commonest case, and always exact
    }
    String text = token.isScalarValue() ? parser.getText().strip() : "";
    Object value = _delegatee.deserialize(parser, context);
    String change = hasPattern && value != null ? null : ScalarRules.change(token, text, value);
    if (change != null && token != JsonToken.VALUE_NULL) {
      context.reportInputMismatch(
          this, "Cannot read this value as %s: %s", type.getSimpleName(), change);
    }
    return value;
  }
}
