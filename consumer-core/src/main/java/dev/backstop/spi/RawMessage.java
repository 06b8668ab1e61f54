package dev.backstop.spi;

import dev.backstop.Header;
import dev.backstop.Origin;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message exactly as received. The arrays are shared, so nobody may change them.
 *
 * @param payload null for a tombstone
 * @param timestamp milliseconds since 1970, as the broker gave them
 * @param sequenceNumber the position in an SQS FIFO queue; otherwise null
 */
@SuppressWarnings("ArrayRecordComponent") // copying every payload would cost more than it protects
public record RawMessage(
    Origin origin,
    byte @Nullable [] key,
    byte @Nullable [] payload,
    List<Header> headers,
    long timestamp,
    @Nullable BigInteger sequenceNumber) {

  /** About how many bytes the message holds. */
  public long size() {
    long size = (key == null ? 0L : key.length) + (payload == null ? 0 : payload.length);
    for (Header header : headers) {
      size += header.size();
    }
    return size;
  }

  /**
   * About how much memory it takes during its turn. The decoded payload is taken to be as large as
   * the payload, and a header's objects may far outweigh its bytes.
   */
  public long footprint() {
    return size() + (payload == null ? 0 : payload.length) + 112L * headers.size();
  }

  /** The same message with another payload. */
  public RawMessage withPayload(byte @Nullable [] other) {
    return new RawMessage(origin, key, other, headers, timestamp, sequenceNumber);
  }
}
