package dev.backstop;

import static dev.backstop.JsonValuesTest.decode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JSON object that lacks what its class needs is undecodable, whatever the class's shape. */
class JsonFieldsTest {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Charged.class, name = "charged"),
    @JsonSubTypes.Type(value = Noted.class, name = "noted")
  })
  interface Event {}

  static class Charged extends Fields implements Event {}

  record Noted(String note) implements Event {}

  static class Fields {
    public String id;
    public long cents;
  }

  static class Setters {
    String name;
    long amount;

    public void setId(String id) {
      name = id;
    }

    public void setCents(long cents) {
      amount = cents;
    }
  }

  @JsonDeserialize(builder = Built.Builder.class)
  record Built(String id, long cents) {
    static class Builder {
      private String id;
      private long cents;

      public Builder withId(String id) {
        this.id = id;
        return this;
      }

      public Builder withCents(long cents) {
        this.cents = cents;
        return this;
      }

      public Built build() {
        return new Built(id, cents);
      }
    }
  }

  static class PartlyCreated {
    final String id;
    public long cents;

    @JsonCreator
    PartlyCreated(@JsonProperty("id") String id) {
      this.id = id;
    }
  }

  static class Computing {
    private final boolean refund;

    @JsonCreator
    Computing(@JsonProperty("cents") long cents) {
      this.refund = cents < 0;
    }

    public boolean isRefund() {
      return refund;
    }
  }

  static class Getters {
    private long cents;
    public String id;

    public long getCents() {
      return cents;
    }
  }

  static class Unwrapping {
    public String note;
    @JsonUnwrapped public Fields fields;
  }

  static class Prefixing {
    @JsonUnwrapped(prefix = "net_")
    public Fields net;

    @JsonUnwrapped public Order order;
  }

  static class Renamed {
    @JsonProperty("total")
    @JsonAlias("sum")
    public long cents;

    public int quantity = 1;
    public Renamed next;
  }

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  static class OmitsZeros extends Fields {}

  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"id", "cents"})
  static class Row extends Fields {}

  static class Open {
    public String id;
    @JsonAnySetter final Map<String, Object> rest = new HashMap<>();
  }

  record OpenRecord(String id, @JsonAnySetter Map<String, Object> rest) {}

  record Order(String orderId, BigDecimal amount) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Extras(String coupon) {}

  record Batch(Order order, Extras extras, List<Fields> lines, Map<String, Setters> byName) {}

  record Ping() {}

  @ParameterizedTest
  @ValueSource(
      classes = {
        Fields.class,
        Getters.class,
        Setters.class,
        Built.class,
        PartlyCreated.class,
        Unwrapping.class
      })
  void aMissingPrimitiveIsUndecodable(Class<?> type) throws Exception {
    for (String json : List.of("{\"id\":\"a\"}", "{\"id\":\"a\",\"other\":{\"cents\":1}}")) {
      assertThatThrownBy(() -> decode(type, json)).hasMessageContainingAll("'cents'", "missing");
    }
    assertThat(decode(type, "{\"other\":[{}],\"id\":\"a\",\"cents\":0}")).isInstanceOf(type);
    assertThat(decode(type, "{\"cents\":0,\"other\":{}}")).isInstanceOf(type);
  }

  @Test
  void aMissingPrimitiveIsFoundAtAnyDepthAndInSubtypes() {
    assertMissing(Batch.class, "{\"lines\":[{\"cents\":1},{\"id\":\"a\"}]}");
    assertMissing(Batch.class, "{\"byName\":{\"cents\":{}}}");
    assertMissing(Renamed.class, "{\"total\":1,\"next\":{\"quantity\":2}}");
    assertMissing(Event.class, "{\"type\":\"charged\"}");
    assertMissing(Event.class, "{\"id\":\"a\",\"type\":\"charged\"}");
    assertMissing(Prefixing.class, "{\"cents\":1}");
    assertMissing(Row.class, "[\"a\"]");
  }

  @Test
  void aZeroThatWasSentIsNotMissing() throws Exception {
    assertThat(decode(Renamed.class, "{\"sum\":0}").cents).isZero();
    assertThat(decode(Prefixing.class, "{\"net_cents\":0}").net.cents).isZero();
    assertThat(decode(Row.class, "[\"a\",0]").cents).isZero();
    assertThat(decode(Event.class, "{\"cents\":0,\"type\":\"charged\"}"))
        .isInstanceOf(Fields.class);
    assertThat(decode(Event.class, "{\"type\":\"charged\",\"cents\":0}"))
        .isInstanceOf(Fields.class);
  }

  @Test
  void aClassMaySayWhatAMissingPrimitiveMeans() throws Exception {
    assertThat(decode(Renamed.class, "{\"total\":5}").quantity).isEqualTo(1);
    assertThat(decode(Computing.class, "{\"cents\":5}").isRefund()).isFalse();
    assertThat(decode(OmitsZeros.class, "{\"id\":\"a\"}").cents).isZero();
  }

  @Test
  void anObjectNoneOfWhoseFieldsMatchIsUndecodable() {
    assertThatThrownBy(() -> decode(Order.class, "{\"Event\":\"s3:TestEvent\"}"))
        .hasMessageContainingAll("none of", "orderId", "amount");
    assertThatThrownBy(() -> decode(Order.class, "{\"detail\":{\"orderId\":\"a\"}}"))
        .hasMessageContaining("none of");
    assertThatThrownBy(() -> decode(Extras.class, "{\"Event\":\"s3:TestEvent\"}"))
        .hasMessageContaining("none of");
    assertThatThrownBy(() -> decode(Batch.class, "{\"order\":{\"order_id\":\"a\"}}"))
        .hasMessageContaining("none of");
    assertThatThrownBy(() -> decode(Order[].class, "[{\"order_id\":\"a\"}]"))
        .hasMessageContaining("none of");
  }

  @Test
  void anSnsEnvelopePointsToSnsDecoder() {
    String envelope = "{\"Type\":\"Notification\",\"TopicArn\":\"arn\",\"Message\":\"{}\"}";

    assertThatThrownBy(() -> decode(Order.class, envelope))
        .hasMessageContaining("SnsDecoder.unwrap");
    assertThatThrownBy(() -> decode(Computing.class, envelope))
        .hasMessageContaining("SnsDecoder.unwrap");
  }

  @Test
  void anObjectThatNeedsNoMatchIsDecoded() throws Exception {
    assertThat(decode(Order.class, "{}")).isEqualTo(new Order(null, null));
    assertThat(decode(Order.class, "{\"orderId\":null,\"a\":1}")).isEqualTo(new Order(null, null));
    assertThat(decode(Ping.class, "{\"a\":1}")).isEqualTo(new Ping());
    assertThat(decode(Open.class, "{\"a\":1}").rest).containsEntry("a", 1);
    assertThat(decode(OpenRecord.class, "{\"a\":1}").rest()).containsEntry("a", 1);
    assertThat(decode(Event.class, "{\"type\":\"noted\",\"a\":1}")).isEqualTo(new Noted(null));
    assertThat(decode(Event.class, "{\"a\":1,\"type\":\"noted\"}")).isEqualTo(new Noted(null));
    assertThat(decode(Batch.class, "{\"extras\":{\"a\":1}}").extras()).isEqualTo(new Extras(null));
  }

  private static void assertMissing(Class<?> type, String json) {
    assertThatThrownBy(() -> decode(type, json), json).hasMessageContaining("missing");
  }
}
