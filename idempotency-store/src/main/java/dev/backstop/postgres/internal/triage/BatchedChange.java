package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import dev.backstop.triage.TriageException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the messages that one change by filter touches, a batch at a time and under the
 * locks of their keys. Given a fingerprint, it touches only those that a person was shown.
 */
final class BatchedChange {
  /** Live messages of a locked key wait, so a batch has to end within tens of milliseconds. */
  private static final int BATCH = 1000;

  /** Changes one batch. */
  interface Work {
    /** Returns whether the keys need a refresh, because messages left them or are due anew. */
    boolean change(Transaction tx, List<MessageRef> locked) throws SQLException;
  }

  private final TriageTransactions transactions;
  private final Action action;
  private final Filter filter;
  private final @Nullable String risk;

  /** A change to what has failed by now. {@code risk} is that of an approval. */
  BatchedChange(
      TriageTransactions transactions, Action action, Filter wanted, @Nullable Risk risk) {
    this.transactions = transactions;
    this.action = action;
    this.filter = transactions.run(tx -> FilteredSql.untilNow(tx, wanted));
    this.risk = risk == null ? null : risk.label();
  }

  /** The filter, narrowed to what had failed when this was made. */
  Filter filter() {
    return filter;
  }

  /** That of the messages which the change would touch now. */
  Fingerprint fingerprint() {
    return read((id, hash) -> {});
  }

  /**
   * Returns how many messages it changed.
   *
   * @param shown the fingerprint of what a person was shown; null to change whatever matches
   */
  long apply(@Nullable String shown, AuditedChange audit, Work work) {
    Agreed agreed = shown == null ? null : agreed(shown);
    long changed = 0;
    for (List<MessageRef> seen = page(0); !seen.isEmpty(); seen = pageAfter(seen)) {
      List<MessageRef> batch = seen;
      changed += transactions.change(tx -> applyToBatch(tx, batch, agreed, audit, work));
    }
    if (agreed != null && agreed.ids.length > 0 && changed == 0) {
      throw changedSinceShown();
    }
    return changed;
  }

  private int applyToBatch(
      Transaction tx,
      List<MessageRef> seen,
      @Nullable Agreed agreed,
      AuditedChange audit,
      Work work)
      throws SQLException {
    KeyRows keys = MessageRef.lockKeys(tx, seen);
    List<MessageRef> locked =
        FilteredSql.page(tx, filter.ids(MessageRef.ids(seen)), action, risk, 0, BATCH);
    if (agreed != null) {
      locked = agreed.among(tx, locked);
      if (agreed.ids.length <= BATCH && !locked.isEmpty() && locked.size() < agreed.ids.length) {
        throw changedSinceShown();
      }
    }
    if (work.change(tx, locked) || locked.size() < seen.size()) {
      keys.refresh();
    }
    audit.record(tx, locked);
    return locked.size();
  }

  private Agreed agreed(String shown) {
    LongStream.Builder ids = LongStream.builder();
    LongStream.Builder hashes = LongStream.builder();
    Fingerprint now =
        read(
            (id, hash) -> {
              ids.add(id);
              hashes.add(hash);
            });
    if (!now.text().equals(shown)) {
      throw changedSinceShown();
    }
    return new Agreed(ids.build().toArray(), hashes.build().toArray());
  }

  /** Passes on each message's id and hash, in the order of the ids. */
  private Fingerprint read(BiConsumer<Long, Long> each) {
    Fingerprint all = Fingerprint.EMPTY;
    for (List<MessageRef> seen = page(0); !seen.isEmpty(); seen = pageAfter(seen)) {
      List<Long> ids = MessageRef.ids(seen);
      Map<Long, Long> hashes = transactions.run(tx -> Fingerprint.hashes(tx, ids));
      hashes.forEach(each);
      all = all.plus(hashes.values());
    }
    return all;
  }

  private List<MessageRef> page(long after) {
    return transactions.run(tx -> FilteredSql.page(tx, filter, action, risk, after, BATCH));
  }

  private List<MessageRef> pageAfter(List<MessageRef> last) {
    return last.size() < BATCH ? List.of() : page(last.get(BATCH - 1).id());
  }

  private static TriageException changedSinceShown() {
    return TriageErrors.refused(
        "nothing was changed: the messages that this would touch are no longer as they were shown;"
            + " look at them again, and pause the consumer if its traffic keeps changing them");
  }

  /** The messages that a person agreed to change, by ascending id, each with its hash. */
  private static final class Agreed {
    final long[] ids;
    private final long[] hashes;

    Agreed(long[] ids, long[] hashes) {
      this.ids = ids;
      this.hashes = hashes;
    }

    /** Those of the messages that were agreed to, and are as they were. */
    List<MessageRef> among(Transaction tx, List<MessageRef> messages) throws SQLException {
      Map<Long, Long> now = Fingerprint.hashes(tx, MessageRef.ids(messages));
      return messages.stream()
          .filter(
              message -> {
                int at = Arrays.binarySearch(ids, message.id());
                return at >= 0 && Objects.equals(now.get(message.id()), hashes[at]);
              })
          .toList();
    }
  }
}
