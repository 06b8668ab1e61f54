package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.StoreBusyException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Reads parked messages' payloads, the large ones in pieces. The driver may receive a value as hex,
 * so one that is read whole needs three times its size, most of it in one block of the heap.
 */
final class ParkedPayloads {
  private static final int PIECE = 2 << 20;

  private ParkedPayloads() {}

  /** The stored payload of a row of {@code messages.read}, whose key the transaction has locked. */
  static byte @Nullable [] of(ResultSet row, Transaction tx) throws SQLException {
    int size = row.getInt("payload_bytes");
    byte[] whole = row.getBytes("payload");
    if (whole != null || size == 0) {
      return whole;
    }
    ByteBuffer payload = ByteBuffer.allocate(size);
    for (int from = 0; from < size; from += PIECE) {
      tx.sql("messages.payload_piece")
          .bind("id", row.getLong("id"))
          .bind("from", from + 1)
          .bind("bytes", PIECE)
          .forEach(piece -> payload.put(piece.getBytes(1)));
    }
    if (payload.hasRemaining()) {
      throw new StoreBusyException("a parked message changed while it was being read", null);
    }
    return payload.array();
  }
}
