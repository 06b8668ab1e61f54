package dev.backstop.internal.json;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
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
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.IOException;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Lets Jackson read an object, then fails if a primitive was missing, or if the object had fields
 * and none of them belongs to the class.
 */
final class CheckedObjectDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;

  /**
   * What the class declares.
   *
   * @param names the JSON names of its properties
   * @param required the Java names of the primitives that the JSON must have, by their setters
   * @param ignoresUnknown whether it says in so many words that unknown fields are expected
   */
  private record Declared(
      Set<String> names, Map<Member, String> required, boolean ignoresUnknown) {}

  private final transient Declared declared;
  private final transient List<PrimitiveProperty> primitives = new ArrayList<>();
  private final boolean needsMatch;

  private CheckedObjectDeserializer(
      JsonDeserializer<?> delegate, Declared declared, boolean needsMatch) {
    super(delegate);
    this.declared = declared;
    this.needsMatch = needsMatch;
    int position = 0;
    for (var properties = bean().properties(); properties.hasNext(); position++) {
      SettableBeanProperty property = properties.next();
      // FAIL_ON_NULL_FOR_PRIMITIVES covers the parameters of constructors.
      if (property.getType().isPrimitive() && !(property instanceof CreatorProperty)) {
        String javaName = declared.required().get(property.getMember().getMember());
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
    JsonInclude.Value inclusion = type.findPropertyInclusion(JsonInclude.Value.empty());
    Set<String> names = new TreeSet<>();
    Map<Member, String> required = new HashMap<>();
    boolean takesAnyName = type.findAnySetterAccessor() != null;
    for (BeanPropertyDefinition property : type.findProperties()) {
      names.add(property.getName());
      AnnotatedMember mutator = property.getMutator();
      if (mutator != null) {
        takesAnyName |=
            mutator.hasAnnotation(JsonUnwrapped.class)
                || mutator.hasAnnotation(JsonAnySetter.class);
        if (!omitsZero(
            inclusion.withOverrides(
                config.getAnnotationIntrospector().findPropertyInclusion(mutator)))) {
          required.put(mutator.getMember(), property.getInternalName());
        }
      }
    }
    JsonIgnoreProperties ignored = type.getClassAnnotations().get(JsonIgnoreProperties.class);
    return new CheckedObjectDeserializer(
        deserializer,
        new Declared(names, required, ignored != null && ignored.ignoreUnknown()),
        !takesAnyName && bean.getPropertyCount() > 0);
  }

  private static boolean omitsZero(JsonInclude.Value inclusion) {
    return inclusion.getValueInclusion() == JsonInclude.Include.NON_DEFAULT;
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
    Object decoded = super.deserialize(recorder, context);
    List<String> sent = recorder.names();
    // If the parser was past the object's start, the name of a subtype has matched already.
    if (needsMatch && first == JsonToken.START_OBJECT && isForeign(sent)) {
      context.reportInputMismatch(
          this,
          "The JSON object has none of the fields of %s, which are %s%s",
          handledType().getName(),
          declared.names(),
          sent.contains("TopicArn")
              ? ". It looks like an SNS envelope: use SnsDecoder.unwrap"
              : "");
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

  private boolean isForeign(List<String> sent) {
    for (String name : sent) {
      if (bean().findProperty(name) != null || declared.names().contains(name)) {
        return false;
      }
    }
    return !sent.isEmpty();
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
