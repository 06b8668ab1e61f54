package dev.backstop.internal.json;

import static dev.backstop.internal.json.StrictJson.MAPPER;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.UnsupportedTypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds, before any message arrives, why payloads could not be decoded as their class asks. It
 * walks the class and every type that the class holds.
 */
public final class PayloadTypeCheck {
  private static final Logger log = LoggerFactory.getLogger(PayloadTypeCheck.class);

  private final Class<?> payload;
  private final DeserializationConfig config = MAPPER.getDeserializationConfig();
  private final DeserializationContext context =
      ((DefaultDeserializationContext) MAPPER.getDeserializationContext())
          .createDummyInstance(config);
  private final Set<JavaType> visited = new HashSet<>();

  private PayloadTypeCheck(Class<?> payload) {
    this.payload = payload;
  }

  /**
   * Checks the class. A part of it that cannot be built is only a warning, since payloads that lack
   * that part decode correctly.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  public static void check(Class<?> payload) {
    PayloadTypeCheck check = new PayloadTypeCheck(payload);
    try {
      check.visit(MAPPER.constructType(payload), true);
    } catch (JsonMappingException e) {
      throw check.refusal(e.getOriginalMessage());
    }
  }

  private void visit(JavaType type, boolean essential) throws JsonMappingException {
    if (!visited.add(type)) {
      return;
    }
    JsonDeserializer<?> found = context.findNonContextualValueDeserializer(type);
    JsonDeserializer<?> deserializer = Objects.requireNonNullElse(found.getDelegatee(), found);
    if (type.getContentType() != null) {
      if (deserializer.getClass().getName().startsWith("com.fasterxml.")) {
        visit(type.getContentType(), essential);
      }
      return;
    }
    boolean reflective =
        deserializer instanceof BeanDeserializerBase
            || deserializer instanceof AbstractDeserializer
            || deserializer instanceof UnsupportedTypeDeserializer;
    if (!reflective && !type.isEnumType()) {
      return;
    }
    BeanDescription description = config.introspect(type);
    Optional<String> ignored = IgnoredAnnotations.find(description);
    if (ignored.isPresent()) {
      throw refusal(
          "Jackson 2 reads it, and would ignore %s. Use the annotation from com.fasterxml.jackson"
              .formatted(ignored.get()));
    }
    if (config.findTypeDeserializer(type) != null) {
      for (NamedType subtype :
          config
              .getSubtypeResolver()
              .collectAndResolveSubtypesByClass(config, description.getClassInfo())) {
        visitPart(MAPPER.constructType(subtype.getType()));
      }
    } else if (reflective) {
      obstacle(description, deserializer).ifPresent(why -> report(why, essential));
    }
    if (deserializer instanceof BeanDeserializerBase bean) {
      bean.properties()
          .forEachRemaining(
              property -> {
                if (!isReadByUsersCode(property)) {
                  visitPart(property.getType());
                }
              });
    }
  }

  private void visitPart(JavaType type) {
    try {
      visit(type, false);
    } catch (JsonMappingException e) {
      report(e.getOriginalMessage(), false);
    }
  }

  private static boolean isReadByUsersCode(SettableBeanProperty property) {
    JsonDeserialize custom = property.getAnnotation(JsonDeserialize.class);
    return custom != null
        && Stream.of(
                custom.using(),
                custom.contentUsing(),
                custom.converter(),
                custom.contentConverter())
            .anyMatch(type -> !type.getSimpleName().equals("None"));
  }

  private static Optional<String> obstacle(
      BeanDescription description, JsonDeserializer<?> deserializer) {
    Class<?> type = description.getBeanClass();
    if (deserializer instanceof UnsupportedTypeDeserializer) {
      return Optional.of(type.getName() + " needs a Jackson module. Use a type from java.time");
    }
    if (!(deserializer instanceof BeanDeserializerBase bean)) {
      return Optional.of(
          type.getName() + " is abstract. Name its subtypes with @JsonTypeInfo and @JsonSubTypes");
    }
    ValueInstantiator creators = bean.getValueInstantiator();
    if (!creators.canCreateUsingDefault() && !hasOtherCreator(creators)) {
      return Optional.of(
          ConstructorParameterNames.isKotlin(type)
              ? type.getName() + " is a Kotlin class. Use a mapper with Jackson's Kotlin module"
              : type.getName()
                  + " has no constructor that Jackson can call. Make it a record or a static class"
                  + " with a @JsonCreator; with Lombok, add @Builder and @Jacksonized, or compile a public"
                  + " constructor with -parameters");
    }
    boolean nothingToFill =
        !hasOtherCreator(creators)
            && bean.getPropertyCount() == 0
            && description.findAnySetterAccessor() == null
            && description.findProperties().isEmpty()
            && description.getIgnoredPropertyNames().isEmpty();
    return nothingToFill && description.getClassInfo().getFieldCount() > 0
        ? Optional.of(
            type.getName() + " has no field that Jackson can see. Add setters, or make it a record")
        : Optional.empty();
  }

  private static boolean hasOtherCreator(ValueInstantiator creators) {
    return creators.canCreateFromObjectWith()
        || creators.canCreateUsingDelegate()
        || creators.canCreateUsingArrayDelegate()
        || creators.canCreateFromString()
        || creators.canCreateFromInt()
        || creators.canCreateFromLong()
        || creators.canCreateFromBigInteger()
        || creators.canCreateFromDouble()
        || creators.canCreateFromBigDecimal()
        || creators.canCreateFromBoolean();
  }

  private void report(String obstacle, boolean essential) {
    if (essential) {
      throw refusal(obstacle);
    }
    log.warn(
        "A part of {} cannot be decoded, so each message that has it will be a dead letter: {}",
        payload.getName(),
        obstacle);
  }

  private IllegalArgumentException refusal(String obstacle) {
    return new IllegalArgumentException(
        "Decoder.json cannot decode %s: %s. For other rules, write the decoder as bytes -> mapper.readValue(bytes, %s.class)"
            .formatted(payload.getName(), obstacle, payload.getSimpleName()));
  }
}
