package dev.backstop.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka records to apply once more, though they are done. It always reads up to the present, so
 * that no key ends on an old message.
 *
 * @param since in each partition it starts at the first record with this timestamp or a later one
 * @param key the only ordering key to reprocess; null for all
 * @param publishes whether what the handler publishes is sent, under new ids
 */
@SuppressWarnings("ArrayRecordComponent") // keys are bytes throughout triage
public record ReprocessRequest(
    String consumer, Instant since, byte @Nullable [] key, boolean publishes) {

  /** All the consumer's records from that time on, with nothing published. */
  public static ReprocessRequest of(String consumer, Instant since) {
    return new ReprocessRequest(consumer, since, null, false);
  }

  /** The same, for the ordering key that is this text in UTF-8. */
  public ReprocessRequest withKey(String text) {
    return new ReprocessRequest(consumer, since, text.getBytes(UTF_8), publishes);
  }

  /** The same, with publishing. */
  public ReprocessRequest withPublishing() {
    return new ReprocessRequest(consumer, since, key, true);
  }
}
