package dev.backstop.postgres.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.ColumnCodec;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.triage.Edit;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A new payload for one dead letter.
 *
 * @param sha256Before of the payload that it replaces; null for a tombstone
 */
@SuppressWarnings("ArrayRecordComponent") // copying every payload would cost more than it protects
record PayloadEdit(long id, byte @Nullable [] sha256Before, byte[] payload) {
  static PayloadEdit of(long id, byte @Nullable [] before, byte[] after) {
    return new PayloadEdit(id, before == null ? null : sha256(before), after);
  }

  /** Edits and audits the dead letters, whose keys must be locked. */
  static void apply(
      Transaction tx, List<MessageRef> letters, List<PayloadEdit> edits, AuditedChange audit)
      throws SQLException {
    Map<Integer, ConsumerCodec> consumers = new HashMap<>();
    for (int consumerId : letters.stream().map(MessageRef::consumerId).distinct().toList()) {
      consumers.put(consumerId, tx.codecToWrite(consumerId));
    }
    Map<Long, ColumnCodec> codecs = new HashMap<>();
    tx.sql("edits.origins")
        .bindLongs("ids", MessageRef.ids(letters))
        .forEach(
            row ->
                codecs.put(
                    row.getLong("id"),
                    requireNonNull(consumers.get(row.getInt("consumer_id")))
                        .message(row.getObject("origin_hash", UUID.class))));
    tx.sql("edits.set_payload")
        .updateEach(
            edits,
            (call, edit) ->
                call.bind("id", edit.id)
                    .bind("payload", requireNonNull(codecs.get(edit.id)).encodeEdit(edit.payload)));
    record(tx, audit.record(tx, letters), edits);
  }

  /** Adds the hashes to the audit entries, which are given by the ids of the dead letters. */
  static void record(Transaction tx, Map<Long, Long> entries, List<PayloadEdit> edits)
      throws SQLException {
    tx.sql("edits.record")
        .updateEach(
            edits,
            (call, edit) ->
                call.bind("id", edit.id)
                    .bind("audit", entries.get(edit.id))
                    .bind("before", edit.sha256Before)
                    .bind("after", sha256(edit.payload)));
  }

  /** The recorded edits of a dead letter, the newest first. */
  static List<Edit> history(Transaction tx, long id) throws SQLException {
    return tx.sql("edits.of_dead_letter")
        .bind("id", id)
        .list(
            row -> {
              byte[] before = row.getBytes("sha256_before");
              return new Edit(
                  row.getLong("audit_id"),
                  id,
                  Origin.parse(row.getString("origin")),
                  before == null ? null : HexFormat.of().formatHex(before),
                  HexFormat.of().formatHex(row.getBytes("sha256_after")));
            });
  }

  static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
