package dev.backstop.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Header;
import dev.backstop.Message;
import dev.backstop.Origin;
import dev.backstop.PermanentException;
import dev.backstop.spi.RawMessage;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user's view of a raw message. */
final class ReceivedMessage<T> implements Message<T> {
  private final RawMessage raw;
  private final @Nullable T payload;
  private boolean missingPayloadWasRead;

  ReceivedMessage(RawMessage raw, @Nullable T payload) {
    this.raw = raw;
    this.payload = payload;
  }

  /** Whether anyone has asked this tombstone for its payload. */
  boolean missingPayloadWasRead() {
    return missingPayloadWasRead;
  }

  @Override
  public T payload() {
    if (payload == null) {
      missingPayloadWasRead = true;
      throw new PermanentException("a tombstone has no payload; check isTombstone() first");
    }
    return payload;
  }

  @Override
  public byte[] bytes() {
    byte[] bytes = raw.payload();
    missingPayloadWasRead |= bytes == null;
    return bytes == null ? new byte[0] : bytes.clone();
  }

  @Override
  public boolean isTombstone() {
    return raw.payload() == null;
  }

  @Override
  public Optional<String> key() {
    return Optional.ofNullable(raw.key()).map(key -> new String(key, UTF_8));
  }

  @Override
  public Optional<byte[]> keyBytes() {
    return Optional.ofNullable(raw.key()).map(byte[]::clone);
  }

  @Override
  public List<Header> headers() {
    return Collections.unmodifiableList(raw.headers());
  }

  @Override
  public Instant timestamp() {
    return Instant.ofEpochMilli(raw.timestamp());
  }

  @Override
  public Origin origin() {
    return raw.origin();
  }

  @Override
  public String toString() {
    return raw.origin().toString();
  }
}
