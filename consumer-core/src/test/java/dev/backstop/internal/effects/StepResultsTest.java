package dev.backstop.internal.effects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import dev.backstop.PermanentException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepResultsTest {
  record Receipt(Optional<String> id, ZonedDateTime at, JsonNode amount) {}

  static class Charge {
    public long cents;
    public Instant at;
  }

  @Test
  void aResultComesBackAsItWasReturned() {
    Receipt receipt =
        new Receipt(
            Optional.of("a"),
            ZonedDateTime.parse("2026-01-01T00:30+01:00[Europe/Oslo]"),
            DecimalNode.valueOf(new BigDecimal("100.00")));

    assertThat(StepResults.read("charge", StepResults.write("charge", receipt), Receipt.class))
        .hasToString(receipt.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"cent\":5}",
        "{\"cents\":5,\"cents\":6}",
        "{\"cents\":5} {}",
        "{\"cents\":5,\"at\":1767225600000}"
      })
  void aResultThatAnOperatorMistypedIsNotGuessedAt(String json) {
    assertThatThrownBy(() -> StepResults.read("charge", json.getBytes(UTF_8), Charge.class))
        .isInstanceOf(PermanentException.class)
        .hasMessageContaining("redrive-cli resolve");
  }
}
