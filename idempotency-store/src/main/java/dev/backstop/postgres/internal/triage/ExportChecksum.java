package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a line of an export still says what was exported. It covers the message, its
 * identity, its steps and the evidence for its verdict, and leaves out the words about its failure,
 * which people may redact. It is no signature, since anyone can compute it.
 *
 * <p>This is part of the file format, so its inputs can never change.
 */
final class ExportChecksum {
  private final MessageDigest digest;

  private ExportChecksum() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  /** The checksum of the line's values, however its JSON was laid out. */
  static String of(ExportLine line) {
    ExportChecksum sum = new ExportChecksum();
    sum.addBytes(ExportLine.bytes(line.key(), line.keyBase64()));
    sum.addBytes(ExportLine.bytes(line.payload(), line.payloadBase64()));
    sum.addBytes(ExportLine.bytes(line.editedPayload(), line.editedPayloadBase64()));
    sum.add(line.consumer(), line.origin(), line.timestamp(), line.sequenceNumber());
    sum.add(line.kind(), line.risks(), line.attempts(), line.headers().size(), line.steps().size());
    for (ExportLine.Field header : line.headers()) {
      sum.add(header.name());
      sum.addBytes(ExportLine.bytes(header.value(), header.valueBase64()));
    }
    for (ExportLine.Step step : line.steps()) {
      sum.add(step.inboxHash(), step.name(), step.state(), step.deadline(), step.result());
    }
    ExportLine.Evidence evidence = line.evidence();
    sum.add(evidence.originHash(), evidence.inboxHash(), evidence.digest(), evidence.storedAt());
    sum.add(evidence.needsFix(), evidence.overtaken(), evidence.risks(), evidence.acceptedRisks());
    sum.add(evidence.strikes(), evidence.redrives(), evidence.redrivesBefore());
    return HexFormat.of().formatHex(sum.digest.digest());
  }

  private void add(@Nullable Object... values) {
    for (Object value : values) {
      addBytes(value == null ? null : value.toString().getBytes(UTF_8));
    }
  }

  private void addBytes(byte @Nullable [] bytes) {
    digest.update(ByteBuffer.allocate(4).putInt(bytes == null ? -1 : bytes.length).array());
    if (bytes != null) {
      digest.update(bytes);
    }
  }
}
