package dev.backstop;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A JSON value is decoded as what it says, or not at all. */
class JsonValuesTest {
  enum Status {
    OPEN,
    PAID
  }

  enum Code {
    OK(200),
    GONE(410);

    @JsonValue final int number;

    Code(int number) {
      this.number = number;
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes(@JsonSubTypes.Type(value = TypedValues.class, name = "values"))
  interface Typed {}

  static class TypedValues extends Values implements Typed {}

  @SuppressWarnings("unused") // filled and read by name
  static class Values {
    public String text;
    public Long count;
    public BigInteger big;
    public BigDecimal amount;
    public Double ratio;
    public Float small;
    public Byte octet;
    public Character letter;
    public Boolean flag;
    public Status status;
    public Code code;
    public UUID id;
    public Currency currency;
    public Instant at;
    public OffsetDateTime offset;
    public ZonedDateTime zoned;
    public LocalDateTime local;
    public LocalDate day;
    public Duration period;
    public Date date;
    public JsonNode node;
    public Object anything;
    public double[] ratios;
    public boolean[] flags;
    public List<BigDecimal> amounts;
    public Map<String, Instant> times;

    @JsonFormat(without = JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
    public Instant millis;

    @JsonFormat(shape = JsonFormat.Shape.NUMBER)
    public Status ordinal;

    @JsonFormat(pattern = "dd.MM.yyyy'T'HH:mm")
    public LocalDate patterned;
  }

  record Optionals(Optional<BigDecimal> tip, OptionalLong count, OptionalDouble ratio) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          amount   | ""
          amount   | " "
          amount   | "null"
          amounts  | [1, ""]
          count    | ""
          count    | "null"
          count    | 1.5
          big      | ""
          ratio    | ""
          ratio    | 1e400
          ratio    | "1e400"
          ratio    | 1e-400
          ratio    | 9007199254740993
          ratios   | [1, 1e400]
          ratios   | [null]
          small    | 1e40
          small    | 123456789
          octet    | 200
          letter   | 1
          flag     | 2
          flag     | -1
          flag     | ""
          flags    | [2]
          status   | 1
          status   | "1"
          ordinal  | 2
          id       | ""
          currency | ""
          period   | ""
          at       | ""
          at       | 1767225600000
          at       | 1767225600000.5
          at       | "1767225600000"
          at       | 170000000000
          offset   | 1767225600000
          zoned    | 1767225600000
          times    | {"paid": 1767225600000}
          millis   | 1767225600000000
          date     | 1767225600
          date     | 1767225600000000
          date     | "2026-02-30"
          day      | ""
          day      | []
          day      | 20260101
          day      | "2026-01-01T23:30:00"
          day      | "2026-01-01T23:30:00Z"
          """)
  void aValueThatWouldChangeIsUndecodable(String field, String json) {
    assertThatThrownBy(() -> decode(Values.class, "{\"%s\":%s}".formatted(field, json)))
        .isInstanceOf(JacksonException.class)
        .hasMessageContaining(field);
    // Jackson buffers what comes before a type's name, and reads it by other code.
    assertThatThrownBy(
            () -> decode(Typed.class, "{\"%s\":%s,\"type\":\"values\"}".formatted(field, json)))
        .isInstanceOf(JacksonException.class)
        .hasMessageContaining(field);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text      | 100.00                     | 100.00
          text      | true                       | true
          text      | ""                         | ''
          count     | "12"                       | 12
          count     | null                       | null
          amount    | "100.10"                   | 100.10
          amount    | 100.00                     | 100.00
          node      | 100.00                     | 100.00
          node      | {"a":[1.50]}               | {"a":[1.50]}
          anything  | {"a":100.00}               | {a=100.00}
          ratio     | 0.1                        | 0.1
          ratio     | 0.0                        | 0.0
          ratio     | 100                        | 100.0
          ratio     | "NaN"                      | NaN
          ratio     | "-Infinity"                | -Infinity
          ratio     | 123456789012345680000      | 1.2345678901234568E20
          small     | 52.520008123               | 52.520008
          octet     | -56                        | -56
          letter    | "A"                        | A
          flag      | 1                          | true
          flag      | 0                          | false
          flag      | "true"                     | true
          status    | "PAID"                     | PAID
          ordinal   | 1                          | PAID
          code      | 410                        | GONE
          at        | 1767225600                 | 2026-01-01T00:00:00Z
          at        | 1767225600.000000001       | 2026-01-01T00:00:00.000000001Z
          at        | 253402300799               | 9999-12-31T23:59:59Z
          at        | "5000-01-01T00:00:00Z"     | 5000-01-01T00:00:00Z
          millis    | 1767225600000              | 2026-01-01T00:00:00Z
          offset    | "2026-01-01T00:30+02:00"   | 2026-01-01T00:30+02:00
          zoned     | "2026-01-01T00:30+01:00[Europe/Oslo]" | 2026-01-01T00:30+01:00[Europe/Oslo]
          local     | "2026-01-01T00:30:00Z"     | 2026-01-01T00:30
          day       | "2026-01-01T00:00:00.000Z" | 2026-01-01
          day       | [2026,1,1]                 | 2026-01-01
          day       | 20454                      | 2026-01-01
          patterned | "01.02.2026T23:30"         | 2026-02-01
          """)
  void aValueThatKeepsItsMeaningIsDecoded(String field, String json, String expected)
      throws Exception {
    Values values = decode(Values.class, "{\"%s\":%s}".formatted(field, json));

    assertThat(String.valueOf(Values.class.getField(field).get(values))).isEqualTo(expected);
  }

  @Test
  void arraysOfPrimitivesAndOldDatesAreDecoded() throws Exception {
    Values values =
        decode(Values.class, "{\"ratios\":[1,0.5],\"flags\":[true,0],\"date\":1767225600000}");

    assertThat(values.ratios).containsExactly(1, 0.5);
    assertThat(values.flags).containsExactly(true, false);
    assertThat(values.date).hasTime(1767225600000L);
  }

  @Test
  void theRefusalOfMillisecondsSaysHowToReadThem() {
    assertThatThrownBy(() -> decode(Instant.class, "1767225600000"))
        .hasMessageContainingAll("milliseconds", "READ_DATE_TIMESTAMPS_AS_NANOSECONDS");
  }

  @Test
  void optionalsAreDecodedByTheSameRules() throws Exception {
    assertThat(decode(Optionals.class, "{\"tip\":1.50,\"count\":2}"))
        .isEqualTo(
            new Optionals(
                Optional.of(new BigDecimal("1.50")), OptionalLong.of(2), OptionalDouble.empty()));
    for (String json :
        List.of("{\"tip\":\"\"}", "{\"count\":\"\"}", "{\"count\":1.5}", "{\"ratio\":1e400}")) {
      assertThatThrownBy(() -> decode(Optionals.class, json), json)
          .isInstanceOf(JacksonException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({"0000000007", "000001e240", "000000000000000007"})
  void jsonBehindARegistrysPrefixPointsToKafkaDecoder(String prefix) {
    byte[] framed = HexFormat.of().parseHex(prefix + "7b2274657874223a2261227d");

    assertThatThrownBy(() -> Decoder.json(Values.class).decode(framed))
        .hasMessageContainingAll("schema registry", "KafkaDecoder");
  }

  @Test
  void utf16IsNotTakenForARegistrysPrefix() throws Exception {
    assertThat(Decoder.json(Values.class).decode("{\"text\":\"a\"}".getBytes(UTF_16BE)).text)
        .isEqualTo("a");
  }

  static <T> T decode(Class<T> type, String json) throws Exception {
    return Decoder.json(type).decode(json.getBytes(UTF_8));
  }
}
