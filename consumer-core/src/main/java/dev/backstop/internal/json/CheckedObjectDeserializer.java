package dev.backstop.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets Jackson read an object, then fails if a primitive was missing, or if the object had fields
 * and none of them belongs to the class.
 */
final class CheckedObjectDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;

  private final transient DeclaredFields declared;
  private final transient List<PrimitiveProperty> primitives = new ArrayList<>();
  private final boolean needsMatch;

  private CheckedObjectDeserializer(
      JsonDeserializer<?> delegate, DeclaredFields declared, boolean needsMatch) {
    super(delegate);
    this.declared = declared;
    this.needsMatch = needsMatch;
    int position = 0;
    for (var properties = bean().properties(); properties.hasNext(); position++) {
      SettableBeanProperty property = properties.next();
      // FAIL_ON_NULL_FOR_PRIMITIVES covers the parameters of constructors.
      if (property.getType().isPrimitive() && !(property instanceof CreatorProperty)) {
        String javaName = declared.expected().get(property.getMember().getMember());
        if (javaName != null) {
          primitives.add(new PrimitiveProperty(property.getName(), javaName, position));
        }
      }
    }
  }

  /** Leaves alone what Jackson does not fill field by field. */
  static JsonDeserializer<?> around(
      JsonDeserializer<?> deserializer, BeanDescription type, DeserializationConfig config) {
    if (!(deserializer instanceof BeanDeserializerBase bean)
        || bean.getValueInstantiator().canCreateUsingDelegate()
        || bean.getValueInstantiator().canCreateUsingArrayDelegate()
        || type.getType().isThrowable()
        || type.isNonStaticInnerClass()) { // Jackson must see its own deserializer to build these
      return deserializer;
    }
    DeclaredFields declared = DeclaredFields.of(type, config.getAnnotationIntrospector());
    return new CheckedObjectDeserializer(
        deserializer, declared, !declared.takesAnyName() && bean.getPropertyCount() > 0);
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
    return new CheckedObjectDeserializer(delegate, declared, needsMatch);
  }

  /** A part of a payload may say that it is open. A whole payload could then be anybody's. */
  @Override
  public JsonDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) throws JsonMappingException {
    return new CheckedObjectDeserializer(
        super.createContextual(context, property).getDelegatee(),
        declared,
        needsMatch && (property == null || !declared.ignoresUnknown()));
  }

  /** An unwrapped object is shown its parent's fields too, so none of them need match. */
  @Override
  public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer unwrapper) {
    return new CheckedObjectDeserializer(bean().unwrappingDeserializer(unwrapper), declared, false);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    JsonToken first = parser.currentToken();
    if (first.isScalarValue()) {
      return super.deserialize(parser, context);
    }
    FieldRecorder recorder = new FieldRecorder(parser);
    List<String> sent = recorder.names();
    // If the parser is past the object's start, the name of a subtype has matched already.
    boolean mayBeForeign = needsMatch && first == JsonToken.START_OBJECT;
    Object decoded;
    try {
      decoded = super.deserialize(recorder, context);
    } catch (MismatchedInputException e) {
      if (mayBeForeign && parser.hasToken(JsonToken.END_OBJECT)) {
        refuseIfForeign(sent, context); // says more than that the first primitive is missing
      }
      throw e;
    }
    if (mayBeForeign) {
      refuseIfForeign(sent, context);
    }
    for (PrimitiveProperty primitive : primitives) {
      boolean present =
          first == JsonToken.START_ARRAY
              ? primitive.position() < recorder.values()
              : isAmong(sent, primitive.jsonName());
      if (!present && decoded != null && !primitive.hasDefaultIn(decoded)) {
        context.reportInputMismatch(
            this,
            "The field '%s' of %s is missing. If it is optional, use a boxed type such as Long",
            primitive.jsonName(),
            decoded.getClass().getName());
      }
    }
    return decoded;
  }

  private void refuseIfForeign(List<String> sent, DeserializationContext context)
      throws JsonMappingException {
    for (String name : sent) {
      if (declared.names().contains(name) || bean().findProperty(name) != null) {
        return;
      }
    }
    if (!sent.isEmpty()) {
      context.reportInputMismatch(
          this,
          "The JSON object has none of the fields of %s, which are %s%s",
          handledType().getName(),
          declared.names(),
          sent.contains("TopicArn")
              ? ". It looks like an SNS envelope: use SnsDecoder.unwrap"
              : "");
    }
  }

  /** Asks Jackson which property each name selects, since aliases and case may count. */
  private boolean isAmong(List<String> sent, String property) {
    return sent.contains(property)
        || sent.stream()
            .map(bean()::findProperty)
            .anyMatch(found -> found != null && found.getName().equals(property));
  }

  private BeanDeserializerBase bean() {
    return (BeanDeserializerBase) _delegatee;
  }
}
