package dev.backstop.sqs;

import dev.backstop.Header;
import dev.backstop.Message;
import dev.backstop.Origin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A message with the content of its SNS envelope in place of its body. */
record UnwrappedMessage(Message<byte[]> envelope, byte[] payload, List<Header> headers)
    implements Message<byte[]> {
  @Override
  public byte[] bytes() {
    return payload.clone();
  }

  @Override
  public boolean isTombstone() {
    return false;
  }

  @Override
  public Optional<String> key() {
    return envelope.key();
  }

  @Override
  public Optional<byte[]> keyBytes() {
    return envelope.keyBytes();
  }

  @Override
  public Instant timestamp() {
    return envelope.timestamp();
  }

  @Override
  public Origin origin() {
    return envelope.origin();
  }
}
