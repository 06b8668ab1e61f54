package dev.backstop.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Ordering;
import dev.backstop.Origin;
import java.util.List;
import org.junit.jupiter.api.Test;

class HashesTest {
  private final Hashes hashes = new Hashes("ledger");

  private static RawMessage record(long timestamp, String payload) {
    return new RawMessage(
        Origin.kafka("payments", 3, 1207),
        "k".getBytes(UTF_8),
        payload.getBytes(UTF_8),
        List.of(),
        timestamp,
        null);
  }

  /** Stored inboxes depend on these values, which were worked out apart from this code. */
  @Test
  void theStoredFormatNeverChanges() {
    assertThat(hashes.idempotencyKey("p-7")).hasToString("3b2728e5-ddec-06dc-72ff-cb96e7a68976");
    assertThat(hashes.origin(record(5, "x"))).hasToString("524c283f-2a86-be11-50a7-4e88b620e183");
    assertThat(hashes.key(record(5, "x"), Ordering.KEY))
        .hasToString("4fc147fa-d8d8-0152-62dd-63604cc49e9b");
  }

  @Test
  void aReusedOffsetIsAnotherMessage() {
    assertThat(
            List.of(
                hashes.origin(record(5, "x")),
                hashes.origin(record(6, "x")),
                hashes.origin(record(5, "y"))))
        .doesNotHaveDuplicates();
  }

  @Test
  void consumersShareNothing() {
    assertThat(new Hashes("a").idempotencyKey("bc"))
        .isNotEqualTo(new Hashes("ab").idempotencyKey("c"))
        .isNotEqualTo(new Hashes("b").idempotencyKey("bc"));
  }
}
