package dev.backstop.postgres.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.Header;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns what may hold a user's data into its stored form, and back: payloads, edits, headers, step
 * results, reasons, stack traces and readable views. Nothing else writes or reads those columns'
 * contents, in Java or in SQL. Keys and origins do not pass through here, since statements select
 * by them.
 */
public final class ColumnCodec {
  ColumnCodec() {}

  /** The stored form of a payload, an edit or a step's result. */
  public byte @Nullable [] encode(byte @Nullable [] bytes) {
    return bytes;
  }

  /** The payload, edit or step's result that was stored. */
  public byte @Nullable [] decode(byte @Nullable [] stored) {
    return stored;
  }

  /** The stored form of a reason, an objection, a stack trace or a readable view. */
  public @Nullable String encodeText(@Nullable String text) {
    return text;
  }

  /** The reason, objection or stack trace that was stored. */
  public @Nullable String decodeText(@Nullable String stored) {
    return stored;
  }

  /**
   * The stored form of headers: for each, the name as UTF-8 and the value, both after a 4-byte
   * big-endian length. A null value has the length -1.
   */
  public byte[] encodeHeaders(List<Header> headers) {
    List<byte @Nullable []> parts = new ArrayList<>();
    for (Header header : headers) {
      parts.add(header.name().getBytes(UTF_8));
      parts.add(header.value());
    }
    int size = 0;
    for (byte[] part : parts) {
      size += 4 + (part == null ? 0 : part.length);
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    for (byte[] part : parts) {
      if (part == null) {
        out.putInt(-1);
      } else {
        out.putInt(part.length).put(part);
      }
    }
    return requireNonNull(encode(out.array()));
  }

  /** The headers that were stored. */
  public List<Header> decodeHeaders(byte[] stored) {
    List<Header> headers = new ArrayList<>();
    ByteBuffer in = ByteBuffer.wrap(requireNonNull(decode(stored)));
    while (in.hasRemaining()) {
      headers.add(Header.ofBytes(new String(requireNonNull(next(in)), UTF_8), next(in)));
    }
    return List.copyOf(headers);
  }

  private static byte @Nullable [] next(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0) {
      return null;
    }
    byte[] part = new byte[length];
    in.get(part);
    return part;
  }
}
