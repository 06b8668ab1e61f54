package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Transaction;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Stands for a set of stored messages, each in its state at one moment. It guards against slips,
 * not forgers: whoever can pass one can make the change without it.
 */
record Fingerprint(long count, long sum) {
  static final Fingerprint EMPTY = new Fingerprint(0, 0);

  /** The hash of each of these messages that exists, in the order of their ids. */
  static Map<Long, Long> hashes(Transaction tx, List<Long> ids) throws SQLException {
    Map<Long, Long> hashes = new TreeMap<>();
    tx.sql("fingerprints.of_messages")
        .bindLongs("ids", ids)
        .forEach(row -> hashes.put(row.getLong("id"), row.getLong("hash")));
    return hashes;
  }

  static Fingerprint of(Transaction tx, long id) throws SQLException {
    return EMPTY.plus(hashes(tx, List.of(id)).values());
  }

  Fingerprint plus(Collection<Long> hashes) {
    return new Fingerprint(
        count + hashes.size(), sum + hashes.stream().mapToLong(Long::longValue).sum());
  }

  String text() {
    return count + "-" + HexFormat.of().toHexDigits(sum);
  }
}
