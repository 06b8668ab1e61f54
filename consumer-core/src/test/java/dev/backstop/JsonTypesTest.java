package dev.backstop;

import static dev.backstop.JsonValuesTest.decode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.annotations.SerializedName;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonNaming;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;

/** A type is refused when its decoder is made, if no payload could be decoded as it asks. */
class JsonTypesTest {
  /** What Lombok makes of {@code @Value}. */
  public static final class Immutable {
    private final String id;
    private final long cents;

    public Immutable(String id, long cents) {
      this.id = id;
      this.cents = cents;
    }

    public String getId() {
      return id;
    }

    public long getCents() {
      return cents;
    }
  }

  public static final class OneField {
    public final String id;

    public OneField(String id) {
      this.id = id;
    }
  }

  /** What Lombok makes of {@code @Value @Builder}. */
  public static final class HiddenConstructor {
    public final String id;
    public final long cents;

    HiddenConstructor(String id, long cents) {
      this.id = id;
      this.cents = cents;
    }
  }

  static class HiddenFields {
    String id;
  }

  static class Ambiguous {
    public void setId(UUID id) {}

    public void setId(Instant id) {}
  }

  @JsonNaming(SnakeCaseStrategy.class)
  record Snake(String orderId, BigDecimal amount) {}

  record HoldsSnakes(Map<String, List<Optional<Snake>>> orders) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(SnakeEvent.class))
  interface Event {}

  @JsonNaming(SnakeCaseStrategy.class)
  interface SnakeNamed {}

  record SnakeEvent(String orderId) implements Event, SnakeNamed {}

  record Converted(@JsonDeserialize(as = BigDecimal.class) Number amount) {}

  record ForGson(@SerializedName("order_id") String orderId) {}

  @JsonNaming(SnakeCaseStrategy.class)
  record NothingToRename(@JsonSerialize String id, @JsonProperty("order_id") String orderId) {}

  @JsonNaming(SnakeCaseStrategy.class)
  @com.fasterxml.jackson.databind.annotation.JsonNaming(
      com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy.class)
  record ForAll(@SerializedName("order_id") String orderId) {}

  record RarelyFilled(String id, Runnable hook, HiddenConstructor unused, RarelyFilled next) {}

  public static final class Wrapper {
    final String value;

    @JsonCreator
    public Wrapper(String value) {
      this.value = value;
    }

    public String getValue() {
      return value;
    }
  }

  record ReadByHand(
      @com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = SnakeFromId.class)
          Snake order) {}

  static class SnakeFromId extends JsonDeserializer<Snake> {
    @Override
    public Snake deserialize(JsonParser parser, DeserializationContext context) throws IOException {
      return new Snake(parser.getText(), null);
    }
  }

  @Test
  void anImmutableClassIsDecodedByItsParameterNames() throws Exception {
    assertThat(decode(Immutable.class, "{\"id\":\"a\",\"cents\":5}").getCents()).isEqualTo(5);
    assertThatThrownBy(() -> decode(Immutable.class, "{\"id\":\"a\"}"))
        .hasMessageContaining("cents");
  }

  @Test
  void anImmutableClassOfOneFieldIsDecodedFromAnObjectOrItsValue() throws Exception {
    assertThat(decode(OneField.class, "{\"a\":{\"id\":\"b\"},\"id\":\"a\"}").id).isEqualTo("a");
    assertThat(decode(OneField.class, "\"a\"").id).isEqualTo("a");
    assertThatThrownBy(() -> decode(OneField.class, "{\"a\":1}")).hasMessageContaining("missing");
  }

  @Test
  void aKotlinDataClassIsRefused() {
    assertRefused(kotlin.Pair.class, "Kotlin module");
  }

  @Test
  void aTypeThatCannotBeBuiltIsRefused() {
    assertRefused(HiddenConstructor.class, "@JsonCreator", "@Jacksonized");
    assertRefused(Runnable.class, "@JsonTypeInfo");
    assertRefused(HiddenFields.class, "setters");
    assertRefused(Ambiguous.class, "Conflicting setter");
  }

  @ParameterizedTest
  @ValueSource(classes = {Snake.class, HoldsSnakes.class, Event.class, Converted.class})
  void jackson3AnnotationsThatWouldBeIgnoredAreRefused(Class<?> type) {
    assertRefused(type, "tools.jackson.databind.annotation.", "mapper.readValue");
  }

  @Test
  void anotherLibrarysNameForAFieldIsRefused() {
    assertRefused(ForGson.class, "SerializedName", "order_id");
  }

  @Test
  void aJackson3MapperIsALambda() throws Exception {
    JsonMapper mapper = new JsonMapper();
    Decoder<Snake> decoder = bytes -> mapper.readValue(bytes, Snake.class);

    assertThat(decoder.decode("{\"order_id\":\"a\"}".getBytes(UTF_8)).orderId()).isEqualTo("a");
  }

  @Test
  void whatCanBeDecodedCorrectlyIsNotRefused() throws Exception {
    assertThat(decode(NothingToRename.class, "{\"order_id\":\"a\"}").orderId()).isEqualTo("a");
    assertThat(decode(ForAll.class, "{\"order_id\":\"a\"}").orderId()).isEqualTo("a");
    assertThat(decode(RarelyFilled.class, "{\"id\":\"a\"}").id()).isEqualTo("a");
    assertThat(decode(Wrapper.class, "\"a\"").value).isEqualTo("a");
    assertThat(decode(ReadByHand.class, "{\"order\":\"a\"}").order().orderId()).isEqualTo("a");
    for (Class<?> type : List.of(Object.class, Map.class, JsonNode.class)) {
      assertThat(decode(type, "{\"a\":1}").toString()).contains("a", "1");
    }
  }

  private static void assertRefused(Class<?> type, String... words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Decoder.json(type))
        .withMessageContaining(type.getName())
        .withMessageContainingAll(words);
  }
}
