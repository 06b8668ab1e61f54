package dev.backstop.internal.json;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.List;

/**
 * Reads {@code {"id": "a"}} into an immutable class of one field. Jackson takes such a class for a
 * wrapper and reads only {@code "a"}, so it could neither decode objects nor be refused for that.
 */
final class SingleFieldDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;
  private static final List<Class<?>> WRAPPED =
      List.of(
          String.class,
          int.class,
          Integer.class,
          long.class,
          Long.class,
          boolean.class,
          Boolean.class);

  private final String name;

  SingleFieldDeserializer(JsonDeserializer<?> delegate, String name) {
    super(delegate);
    this.name = name;
  }

  static boolean suits(JsonDeserializer<?> deserializer, BeanDescription type) {
    Constructor<?>[] constructors = type.getBeanClass().getDeclaredConstructors();
    if (!(deserializer instanceof BeanDeserializerBase bean)
        || bean.getValueInstantiator().canCreateFromObjectWith()
        || bean.getValueInstantiator().canCreateUsingDelegate()
        || constructors.length != 1
        || constructors[0].getParameterCount() != 1
        || constructors[0].isAnnotationPresent(JsonCreator.class)) {
      return false;
    }
    Class<?> parameter = constructors[0].getParameterTypes()[0];
    return WRAPPED.contains(parameter)
        && bean.getValueInstantiator().canInstantiate()
        && type.findJsonValueAccessor() == null
        && type.findProperties().size() == 1
        && type.findProperties().get(0).getRawPrimaryType() == parameter;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
    return new SingleFieldDeserializer(delegate, name);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    if (parser.isExpectedStartObjectToken()) {
      parser.nextToken();
    } else if (!parser.hasToken(JsonToken.FIELD_NAME)) {
      return super.deserialize(parser, context);
    }
    Object decoded = null;
    for (; parser.hasToken(JsonToken.FIELD_NAME); parser.nextToken()) {
      boolean wanted = parser.currentName().equals(name);
      parser.nextToken();
      if (wanted) {
        decoded = super.deserialize(parser, context);
      } else {
        parser.skipChildren();
      }
    }
    return decoded != null
        ? decoded
        : context.reportInputMismatch(
            this, "The field '%s' of %s is missing", name, handledType().getName());
  }
}
