package dev.backstop.triage;

import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A stored message's payload.
 *
 * @param original as the broker delivered it; null for a tombstone
 * @param edited what a redrive runs in its place, or null
 * @param readableView what the consumer made of it for people when it last failed, or null
 * @param withheld why a parked message's payload cannot be shown, such as a missing key, or null.
 *     If it is set, the others are null.
 */
@SuppressWarnings("ArrayRecordComponent") // each result has arrays of its own
public record Payload(
    byte @Nullable [] original,
    byte @Nullable [] edited,
    @Nullable String readableView,
    @Nullable String withheld) {
  private static final int REGISTRY_PREFIX = 5;
  private static final int LONG_REGISTRY_PREFIX = 9;

  /** A payload with no readable view. */
  public Payload(byte @Nullable [] original, byte @Nullable [] edited) {
    this(original, edited, null, null);
  }

  /**
   * The id of the schema, if the original begins as a schema registry's records do: with a zero
   * byte, and then the id in 4 bytes, or in 8 of which the first 4 are zero.
   */
  public OptionalLong schemaId() {
    if (original == null || original.length < REGISTRY_PREFIX || original[0] != 0) {
      return OptionalLong.empty();
    }
    ByteBuffer prefix = ByteBuffer.wrap(original);
    long id =
        prefix.getInt(1) == 0 && original.length >= LONG_REGISTRY_PREFIX
            ? prefix.getLong(1)
            : prefix.getInt(1);
    return id > 0 ? OptionalLong.of(id) : OptionalLong.empty();
  }
}
