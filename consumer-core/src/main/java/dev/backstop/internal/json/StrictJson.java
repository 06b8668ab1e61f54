package dev.backstop.internal.json;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.type.ReferenceType;
import com.fasterxml.jackson.databind.util.StdDateFormat;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;

/**
 * The mapper for payloads and for the results of steps. It fails where Jackson's defaults would
 * change a value or make one up, and keeps the conversions that lose nothing, such as "12" to 12.
 */
public final class StrictJson {
  /** Shared, so nobody may configure it further. */
  public static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .addModule(new Jdk8Module())
          .addModule(new SimpleModule("backstop").setDeserializerModifier(new Checks()))
          .annotationIntrospector(new ConstructorParameterNames())
          .defaultDateFormat(new StdDateFormat().withLenient(false))
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .build();

  private StrictJson() {}

  /** Puts around Jackson's deserializers the checks for which it has no option. */
  private static final class Checks extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription type, JsonDeserializer<?> deserializer) {
      if (CheckedScalarDeserializer.suits(type.getBeanClass())) {
        return new CheckedScalarDeserializer(deserializer, false);
      }
      return SingleFieldDeserializer.suits(deserializer, type)
          ? new SingleFieldDeserializer(deserializer, type.findProperties().get(0).getName())
          : CheckedObjectDeserializer.around(deserializer, type, config);
    }

    @Override
    public JsonDeserializer<?> modifyReferenceDeserializer(
        DeserializationConfig config,
        ReferenceType referenceType,
        BeanDescription type,
        JsonDeserializer<?> deserializer) {
      return modifyDeserializer(config, type, deserializer); // for OptionalLong and its kin
    }

    @Override
    public JsonDeserializer<?> modifyEnumDeserializer(
        DeserializationConfig config,
        JavaType enumType,
        BeanDescription type,
        JsonDeserializer<?> deserializer) {
      return OrdinalDeserializer.around(deserializer, type);
    }

    @Override
    public JsonDeserializer<?> modifyArrayDeserializer(
        DeserializationConfig config,
        ArrayType arrayType,
        BeanDescription type,
        JsonDeserializer<?> deserializer) {
      return CheckedArrayDeserializer.around(deserializer, arrayType);
    }
  }
}
