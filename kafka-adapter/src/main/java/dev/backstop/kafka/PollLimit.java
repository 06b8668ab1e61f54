package dev.backstop.kafka;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a poll once its records fill a part of the heap. The client limits a poll only by the number
 * of records and by their compressed size, so 500 records can be 500 times what was fetched.
 *
 * <p>It does so as the deserializer of keys and values. When one throws, the client returns the
 * records that it has, and starts the next poll with the record that failed. For the poll thread.
 */
final class PollLimit implements Deserializer<byte[]> {
  private static final Logger log = LoggerFactory.getLogger(PollLimit.class);
  private static final int HEAP_PARTS = 16;
  // The client's objects for one header.
  private static final int HEADER_OVERHEAD = 160;

  private final long maxBytes = Runtime.getRuntime().maxMemory() / HEAP_PARTS;
  private final ByteArrayDeserializer bytes = new ByteArrayDeserializer();
  private final String group;
  private @Nullable Headers ofCurrentRecord;
  private int records;
  private long taken;
  private boolean lastWasLarge;
  private boolean warned;

  PollLimit(String group) {
    this.group = group;
  }

  /** Whether the last poll that had records came near the limit. */
  boolean lastWasLarge() {
    return lastWasLarge;
  }

  /** Says that a poll has ended. */
  void reset() {
    if (records > 0) {
      lastWasLarge = taken > maxBytes / 2;
    }
    ofCurrentRecord = null;
    records = 0;
    taken = 0;
  }

  @Override
  public byte[] deserialize(String topic, byte[] data) {
    return data;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a record's key and value come with the same headers
  public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
    if (headers != ofCurrentRecord) {
      ofCurrentRecord = headers;
      records++;
      for (Header header : headers) {
        // Reading both also lets go of the record's buffer, which the header would keep.
        byte[] value = header.value();
        taken += HEADER_OVERHEAD + header.key().length() + (value == null ? 0 : value.length);
      }
    }
    taken += data.remaining();
    if (taken > maxBytes && records > 1) {
      warnOnce();
      throw new SerializationException(toString());
    }
    return bytes.deserialize(topic, headers, data);
  }

  private void warnOnce() {
    if (!warned) {
      warned = true;
      log.warn(
          "Group {} ends a poll early, after {} records, since more would take over {} bytes of"
              + " the heap. Nothing is lost, but Kafka's client logs a deserializer's error each"
              + " time. To avoid that, set max.poll.records to that number or give the JVM more heap.",
          group,
          records - 1,
          maxBytes);
    }
  }

  /** The client logs this as an error. */
  @Override
  public String toString() {
    return "no fault: Backstop ended this poll early to save memory (see max.poll.records)";
  }
}
