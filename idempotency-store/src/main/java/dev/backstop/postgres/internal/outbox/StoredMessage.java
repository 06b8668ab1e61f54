package dev.backstop.postgres.internal.outbox;

import dev.backstop.OutgoingMessage;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.ConsumerClock;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import dev.backstop.spi.Hashes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A published message as the columns of {@code outbox} and {@code timer} hold it.
 *
 * @param dueAt null unless it is a timer
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record StoredMessage(
    long keyDigest,
    byte @Nullable [] key,
    byte @Nullable [] payload,
    byte[] headers,
    @Nullable Instant dueAt) {

  static StoredMessage of(
      UUID id, OutgoingMessage message, ConsumerCodec consumer, ConsumerClock clock) {
    ColumnCodec codec = consumer.published(id);
    byte[] key = message.key();
    Instant notBefore = message.notBefore();
    return new StoredMessage(
        key == null ? id.getLeastSignificantBits() : Hashes.digest(key),
        key,
        codec.encodePayload(message.payload()),
        codec.encodeHeaders(message.headers()),
        notBefore == null ? null : clock.inDatabase(storable(notBefore)));
  }

  /** PostgreSQL's times begin later than Java's, and end at microseconds. It never rounds down. */
  private static Instant storable(Instant time) {
    return time.isBefore(Instant.EPOCH)
        ? Instant.EPOCH
        : time.plusNanos(999).truncatedTo(ChronoUnit.MICROS);
  }
}
