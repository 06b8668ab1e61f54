package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.Header;
import dev.backstop.Origin;
import dev.backstop.spi.RawMessage;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One line of an export file, in the order of its JSON. This is a file format: add to it, and raise
 * {@link #FORMAT} for anything that an older reader must not ignore.
 *
 * <p>Bytes are written as text where that is exact and readable, and otherwise under the same name
 * with {@code Base64} appended. Null bytes have neither.
 *
 * @param id for readers only, as are {@code cause}, {@code verdict} and {@code readableView}
 * @param risks those that are open
 * @param sequenceNumber as text, since many JSON tools would round it
 * @param checksum see {@link ExportChecksum}; the first release wrote none
 */
@SuppressWarnings("ArrayRecordComponent") // copying every payload would cost more than it protects
record ExportLine(
    int format,
    long id,
    String consumer,
    String origin,
    @Nullable String key,
    byte @Nullable [] keyBase64,
    @Nullable String payload,
    byte @Nullable [] payloadBase64,
    @Nullable String editedPayload,
    byte @Nullable [] editedPayloadBase64,
    @Nullable String readableView,
    List<Field> headers,
    long timestamp,
    @Nullable String sequenceNumber,
    String kind,
    @Nullable String cause,
    @Nullable String verdict,
    List<String> risks,
    String summary,
    String reason,
    int attempts,
    Instant failedAt,
    Evidence evidence,
    List<Step> steps,
    List<Attempt> history,
    @Nullable String stackTrace,
    @Nullable String checksum) {

  static final int FORMAT = 1;
  private static final int MAX_TEXT_BYTES = 1 << 20;

  /** A header. */
  record Field(String name, @Nullable String value, byte @Nullable [] valueBase64) {
    static Field of(Header header) {
      byte[] value = header.value();
      String text = readable(value);
      return new Field(header.name(), text, text == null ? value : null);
    }

    Header header() {
      return Header.ofBytes(name, bytes(value, valueBase64));
    }
  }

  /** The message's identity, and what its verdict is computed from. */
  record Evidence(
      UUID originHash,
      UUID inboxHash,
      String digest,
      Instant storedAt,
      boolean needsFix,
      boolean overtaken,
      List<String> risks,
      List<String> acceptedRisks,
      @Nullable String objection,
      int strikes,
      int redrives,
      int redrivesBefore) {}

  /** A row of the journal. */
  record Step(
      UUID inboxHash,
      String name,
      String state,
      String instance,
      Instant startedAt,
      Instant deadline,
      @Nullable String result) {
    Step withResult(@Nullable String other) {
      return new Step(inboxHash, name, state, instance, startedAt, deadline, other);
    }
  }

  /** An entry of a message's history, as its column holds it. */
  record Attempt(
      int attempt,
      Instant failedAt,
      String kind,
      String reason,
      String instance,
      @Nullable String version) {
    Attempt withReason(@Nullable String other) {
      return new Attempt(attempt, failedAt, kind, requireNonNull(other), instance, version);
    }
  }

  ExportLine withChecksum() {
    return new ExportLine(
        format,
        id,
        consumer,
        origin,
        key,
        keyBase64,
        payload,
        payloadBase64,
        editedPayload,
        editedPayloadBase64,
        readableView,
        headers,
        timestamp,
        sequenceNumber,
        kind,
        cause,
        verdict,
        risks,
        summary,
        reason,
        attempts,
        failedAt,
        evidence,
        steps,
        history,
        stackTrace,
        ExportChecksum.of(this));
  }

  RawMessage message() {
    return new RawMessage(
        Origin.parse(origin),
        bytes(key, keyBase64),
        bytes(payload, payloadBase64),
        headers.stream().map(Field::header).toList(),
        timestamp,
        sequenceNumber == null ? null : new BigInteger(sequenceNumber));
  }

  static byte @Nullable [] bytes(@Nullable String text, byte @Nullable [] base64) {
    return text == null ? base64 : text.getBytes(UTF_8);
  }

  /** The bytes as text; null if they are null, large, not UTF-8 or full of control characters. */
  static @Nullable String readable(byte @Nullable [] bytes) {
    if (bytes == null || bytes.length > MAX_TEXT_BYTES) {
      return null;
    }
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.chars().anyMatch(c -> Character.isISOControl(c) && "\t\r\n".indexOf(c) < 0)
          ? null
          : text;
    } catch (CharacterCodingException e) {
      return null;
    }
  }
}
