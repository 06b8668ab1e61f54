package dev.backstop.postgres.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.Header;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns what may hold a user's data into its stored form, and back, for one message, step or
 * published message. Nothing else writes or reads those columns' contents, in Java or in SQL. Keys
 * and origins do not pass through here, since statements select by them.
 *
 * <p>An encrypted value opens only for its own consumer and row, so SQL must not copy one to
 * another message. Get a codec from a {@link ConsumerCodec}. Any method but the {@code show} ones
 * may throw {@link CipherException}.
 */
public final class ColumnCodec {
  private static final String TEXT_MARKER = "backstop:encrypted:";

  // Parts of the associated data, and so of the storage format.
  private static final char PAYLOAD = 'p';
  private static final char EDIT = 'e';
  private static final char HEADERS = 'h';
  private static final char RESULT = 'r';
  private static final char TEXT = 't';

  private final Ciphertexts ciphertexts;
  private final ConsumerCodec.Writing writing;
  private final int consumerId;
  private final char table;
  private final UUID row;
  private final String name;

  ColumnCodec(
      Ciphertexts ciphertexts,
      ConsumerCodec.Writing writing,
      int consumerId,
      char table,
      UUID row,
      String name) {
    this.ciphertexts = ciphertexts;
    this.writing = writing;
    this.consumerId = consumerId;
    this.table = table;
    this.row = row;
    this.name = name;
  }

  /** The stored form of a payload. Store it together with headers from this same codec. */
  public byte @Nullable [] encodePayload(byte @Nullable [] payload) {
    return payload != null && writing.encrypts() ? encode(PAYLOAD, payload) : payload;
  }

  /**
   * The payload that was stored. One in clear may be any bytes, even a ciphertext, so it is its
   * row's headers that tell whether it is encrypted. Their first 16 bytes are enough.
   */
  public byte @Nullable [] decodePayload(byte @Nullable [] stored, byte[] storedHeaders) {
    if (stored == null || !Ciphertexts.isCiphertext(storedHeaders)) {
      return stored;
    } else if (!Ciphertexts.isCiphertext(stored)) {
      throw new CipherException("damaged: its headers are encrypted, but its payload is not", true);
    }
    return decode(PAYLOAD, stored);
  }

  public byte @Nullable [] encodeEdit(byte @Nullable [] edit) {
    return edit == null ? null : encode(EDIT, edit);
  }

  public byte @Nullable [] decodeEdit(byte @Nullable [] stored) {
    return stored == null ? null : decode(EDIT, stored);
  }

  public byte @Nullable [] encodeResult(byte @Nullable [] result) {
    return result == null ? null : encode(RESULT, result);
  }

  public byte @Nullable [] decodeResult(byte @Nullable [] stored) {
    return stored == null ? null : decode(RESULT, stored);
  }

  /** A step's result for people, or why it cannot be shown. */
  public @Nullable String showResult(byte @Nullable [] stored) {
    try {
      return stored == null ? null : new String(decode(RESULT, stored), UTF_8);
    } catch (CipherException e) {
      return standIn(e);
    }
  }

  /** The stored form of a reason, an objection, a stack trace or a readable view. */
  public @Nullable String encodeText(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return text;
    } else if (!writing.encrypts() && !text.startsWith(TEXT_MARKER)) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return TEXT_MARKER
        + Base64.getEncoder()
            .encodeToString(writing.encrypts() ? encode(TEXT, bytes) : Ciphertexts.escaped(bytes));
  }

  /** The text that was stored. */
  public @Nullable String decodeText(@Nullable String stored) {
    byte[] bytes = bytesIn(stored);
    return bytes == null ? stored : new String(decode(TEXT, bytes), UTF_8);
  }

  /** A stored text for people, or why it cannot be shown. Empty if it is null. */
  public String showText(@Nullable String stored) {
    try {
      return Objects.requireNonNullElse(decodeText(stored), "");
    } catch (CipherException e) {
      return standIn(e);
    }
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
    return encode(HEADERS, out.array());
  }

  /** The headers that were stored. */
  public List<Header> decodeHeaders(byte[] stored) {
    List<Header> headers = new ArrayList<>();
    ByteBuffer in = ByteBuffer.wrap(decode(HEADERS, stored));
    while (in.hasRemaining()) {
      headers.add(Header.ofBytes(new String(requireNonNull(next(in)), UTF_8), next(in)));
    }
    return List.copyOf(headers);
  }

  /** The headers for people, or else one that says why they cannot be shown. */
  public List<Header> showHeaders(byte[] stored) {
    try {
      return decodeHeaders(stored);
    } catch (CipherException e) {
      return List.of(Header.ofBytes("(headers)", standIn(e).getBytes(UTF_8)));
    }
  }

  /** The id of the key that headers, an edit or a result are under; null if they are in clear. */
  public static @Nullable String keyIdOf(byte[] stored) {
    return Ciphertexts.keyIdOf(stored);
  }

  /** The same for a text. */
  public static @Nullable String keyIdOf(String stored) {
    byte[] bytes = bytesIn(stored);
    return bytes == null ? null : Ciphertexts.keyIdOf(bytes);
  }

  /** What people see in place of a value that cannot be decrypted. */
  public static String standIn(CipherException failure) {
    return "(" + (failure.isAboutOneValue() ? "" : "encrypted. ") + failure.getMessage() + ")";
  }

  private byte[] encode(char column, byte[] value) {
    writing.requireKey();
    return writing.encrypts()
        ? ciphertexts.encrypt(value, associatedData(column))
        : Ciphertexts.inClear(value);
  }

  private byte[] decode(char column, byte[] stored) {
    return Ciphertexts.isMarked(stored) ? ciphertexts.open(stored, associatedData(column)) : stored;
  }

  /** Has the consumer's id and not its name, which may change. */
  private byte[] associatedData(char column) {
    byte[] last = name.getBytes(UTF_8);
    return ByteBuffer.allocate(22 + last.length)
        .put((byte) table)
        .put((byte) column)
        .putInt(consumerId)
        .putLong(row.getMostSignificantBits())
        .putLong(row.getLeastSignificantBits())
        .put(last)
        .array();
  }

  /** Null if the text stands for itself, as all do that release 0.1.0 stored. */
  private static byte @Nullable [] bytesIn(@Nullable String stored) {
    if (stored == null || !stored.startsWith(TEXT_MARKER)) {
      return null;
    }
    try {
      byte[] bytes = Base64.getDecoder().decode(stored.substring(TEXT_MARKER.length()));
      return Ciphertexts.isMarked(bytes) ? bytes : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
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
