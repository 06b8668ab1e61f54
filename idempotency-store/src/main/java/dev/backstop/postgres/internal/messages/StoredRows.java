package dev.backstop.postgres.internal.messages;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.CipherException;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Lease;
import dev.backstop.spi.RawMessage;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Risk;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns rows of the table {@code message} into the runtime's messages, and the other way. */
public final class StoredRows {
  private static final UUID NO_LEASE = new UUID(0, 0);

  private StoredRows() {}

  /** Those of these dead letters that are there and can be decrypted, by id, under no lease. */
  public static Map<Long, Inbound.Redriven> deadLetters(
      Scope scope, Transaction tx, Collection<Long> ids) throws SQLException {
    Map<Long, Inbound.Redriven> letters = new HashMap<>();
    tx.sql("dead_letters.as_redriven")
        .bindLongs("ids", ids)
        .forEach(
            row -> {
              try {
                letters.put(
                    row.getLong("id"),
                    (Inbound.Redriven) parked(scope, row, NO_LEASE, row.getBytes("payload")));
              } catch (CipherException e) {
                scope.encryption().unreadable("dead letter " + row.getLong("id"), e);
              }
            });
    return letters;
  }

  /** Binds an array for each column that an insert takes from the broker's messages. */
  public static SqlCall bind(SqlCall insert, Scope scope, List<Inbound.Live> live) {
    List<RawMessage> messages = live.stream().map(Inbound.Live::message).toList();
    byte[][] payloads = new byte[live.size()][];
    byte[][] headers = new byte[live.size()][];
    for (int i = 0; i < live.size(); i++) {
      ColumnCodec codec = scope.codec().message(live.get(i).originHash());
      payloads[i] = codec.encodePayload(messages.get(i).payload());
      headers[i] = codec.encodeHeaders(messages.get(i).headers());
    }
    return insert
        .bind("consumer", scope.consumerId())
        .bindUuids("originHashes", live.stream().map(Inbound::originHash).toList())
        .bindUuids("keyHashes", live.stream().map(Inbound::keyHash).toList())
        .bindTexts("origins", messages.stream().map(m -> m.origin().toString()).toList())
        .bindArray("keys", "bytea", messages.stream().map(RawMessage::key).toArray(byte[][]::new))
        .bindArray("payloads", "bytea", payloads)
        .bindArray("headers", "bytea", headers)
        .bindArray(
            "timestamps", "int8", messages.stream().mapToLong(RawMessage::timestamp).toArray())
        .bindArray(
            "sequenceNumbers",
            "numeric",
            messages.stream().map(RawMessage::sequenceNumber).toArray());
  }

  /** A row of {@code messages.read}, with its payload as stored. */
  static Inbound.Parked parked(Scope scope, ResultSet row, UUID token, byte @Nullable [] payload)
      throws SQLException {
    UUID originHash = row.getObject("origin_hash", UUID.class);
    ColumnCodec codec = scope.codec().message(originHash);
    byte[] headers = row.getBytes("headers");
    BigDecimal sequenceNumber = row.getBigDecimal("sequence_number");
    RawMessage message =
        new RawMessage(
            Origin.parse(row.getString("origin")),
            row.getBytes("key"),
            row.getBoolean("edited")
                ? codec.decodeEdit(payload)
                : codec.decodePayload(payload, headers),
            codec.decodeHeaders(headers),
            row.getLong("timestamp"),
            sequenceNumber == null ? null : sequenceNumber.toBigInteger());
    Lease lease = new Lease(row.getObject("hash", UUID.class), token);

    UUID inboxHash = row.getObject("inbox_hash", UUID.class);
    UUID stepsHash = row.getObject("steps_hash", UUID.class);
    Inbound.History history =
        new Inbound.History(
            row.getInt("attempts"),
            Duration.ofMillis(row.getLong("waited")),
            row.getBoolean("watched"),
            row.getInt("strikes"),
            inboxHash,
            stepsHash != null ? stepsHash : row.getObject("effects_hash", UUID.class),
            stepsHash != null,
            row.getBoolean("outlived_inbox"));
    long redriveId = row.getLong("redrive_id");
    if (row.wasNull()) {
      return new Inbound.Retried(lease, row.getLong("id"), message, originHash, history);
    }
    UUID reprocessOf = row.getObject("reprocess_of", UUID.class);
    if (reprocessOf != null) {
      return new Inbound.Reprocessed(
          lease,
          row.getLong("id"),
          message,
          originHash,
          history,
          redriveId,
          reprocessOf,
          Columns.instant(row, "reprocess_since").toEpochMilli(),
          row.getBoolean("edited"),
          row.getBoolean("publishes"),
          scope.registration().replays().contains(Redrive.Kind.REPROCESS));
    }
    return new Inbound.Redriven(
        lease,
        row.getLong("id"),
        message,
        originHash,
        history,
        redriveId,
        inboxHash,
        row.getObject("rival_hash", UUID.class),
        row.getBoolean("safe"),
        row.getInt("attempts_before"),
        row.getBoolean("edited"),
        Stream.of((String[]) row.getArray("accepted_risks").getArray())
            .map(Risk::ofLabel)
            .collect(Collectors.toSet()));
  }
}
