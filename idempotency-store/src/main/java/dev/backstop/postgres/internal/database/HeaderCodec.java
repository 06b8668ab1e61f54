package dev.backstop.postgres.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.Header;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of headers: for each, the name as UTF-8 and the value, both after a 4-byte
 * big-endian length. A null value has the length -1.
 */
public final class HeaderCodec {
  private HeaderCodec() {}

  /** The bytes to store. */
  public static byte[] encode(List<Header> headers) {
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
    return out.array();
  }

  /** The headers that were stored. */
  public static List<Header> decode(byte[] stored) {
    List<Header> headers = new ArrayList<>();
    ByteBuffer in = ByteBuffer.wrap(stored);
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
