package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** A stored message that is about to be changed, and the key row that guards it. */
public record MessageRef(long id, UUID keyHash, int consumerId) {
  public static List<MessageRef> from(SqlCall query) throws SQLException {
    return query.list(MessageRef::of);
  }

  public static MessageRef of(ResultSet row) throws SQLException {
    return new MessageRef(
        row.getLong("id"), row.getObject("key_hash", UUID.class), row.getInt("consumer_id"));
  }

  public static List<Long> ids(List<MessageRef> messages) {
    return messages.stream().map(MessageRef::id).toList();
  }

  /** Locks the keys of messages, which must not be none. Refresh them if any may be empty. */
  public static KeyRows lockKeys(Transaction tx, List<MessageRef> messages) throws SQLException {
    // The consumer matters only to a row that is missing, and the refresh deletes that again.
    return KeyRows.lock(
        tx, messages.get(0).consumerId(), messages.stream().map(MessageRef::keyHash).toList());
  }
}
