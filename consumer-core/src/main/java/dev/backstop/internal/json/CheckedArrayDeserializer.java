package dev.backstop.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Set;

/** Reads an array of primitives as a boxed one, since Jackson's own way bypasses the checks. */
final class CheckedArrayDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;
  // The other arrays lose nothing: Jackson checks integers, and 200 in a byte[] is a raw octet.
  private static final Set<Class<?>> CHECKED = Set.of(double.class, float.class, boolean.class);

  private CheckedArrayDeserializer(JsonDeserializer<?> delegate) {
    super(delegate);
  }

  static JsonDeserializer<?> around(JsonDeserializer<?> deserializer, ArrayType type) {
    return CHECKED.contains(type.getContentType().getRawClass())
        ? new CheckedArrayDeserializer(deserializer)
        : deserializer;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
    return new CheckedArrayDeserializer(delegate);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    if (!parser.isExpectedStartArrayToken()) {
      return super.deserialize(parser, context);
    }
    Class<?> element = handledType().getComponentType();
    Object[] boxed =
        (Object[]) context.readValue(parser, ClassUtil.wrapperType(element).arrayType());
    Object array = Array.newInstance(element, boxed.length);
    for (int i = 0; i < boxed.length; i++) {
      if (boxed[i] == null) {
        context.reportInputMismatch(this, "Cannot read null as %s", element);
      }
      Array.set(array, i, boxed[i]);
    }
    return array;
  }
}
