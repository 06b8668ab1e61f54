package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.triage.Filter;
import dev.backstop.triage.ScanProgress;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Finds the ids that a filter selects, a batch in each transaction. Payloads are matched here and
 * never in SQL, which sees only their stored form.
 */
final class MessageScan {
  private static final int BATCH = 5000;

  private final TriageTransactions transactions;
  private final ScanProgress progress;

  /** Gives the next ids that meet a filter's other conditions. */
  private interface Candidates {
    List<Long> next(Transaction tx, Filter filter, long after, int limit) throws SQLException;
  }

  MessageScan(TriageTransactions transactions, ScanProgress progress) {
    this.transactions = transactions;
    this.progress = progress;
  }

  /** The filter in a form that SQL can apply to dead letters. */
  Filter deadLetters(Filter filter) {
    return deadLetters(filter, 0, Integer.MAX_VALUE);
  }

  /** The same, for no more than the first {@code limit} after an id. */
  Filter deadLetters(Filter filter, long after, int limit) {
    if (!filter.needsPayloads()) {
      return filter;
    }
    // Ends at those that exist now, however fast more are failing.
    Filter bounded = transactions.run(tx -> FilteredSql.untilNow(tx, filter));
    return bounded.narrowedTo(ids(FilteredSql::ids, bounded, after, limit));
  }

  /** The filter, narrowed to the first {@code limit} parked messages after an id that match. */
  Filter parked(Filter filter, long after, int limit) {
    if (filter.verdict().isPresent()) {
      throw TriageErrors.invalid("a parked message has no verdict; leave that filter out");
    }
    Filter bounded = transactions.run(tx -> FilteredSql.untilNow(tx, filter));
    return bounded.narrowedTo(ids(ParkedReader::ids, bounded, after, limit));
  }

  /** The filter, narrowed to all the parked messages that match. */
  Filter parked(Filter filter) {
    return parked(filter, 0, Integer.MAX_VALUE);
  }

  private long[] ids(Candidates candidates, Filter filter, long from, int limit) {
    PayloadMatcher matcher = filter.needsPayloads() ? new PayloadMatcher(filter.where()) : null;
    Filter others = filter.withoutWhere();
    int size = matcher == null ? Math.min(limit, BATCH) : BATCH;
    LongStream.Builder found = LongStream.builder();
    long scanned = 0;
    long matches = 0;
    long after = from;
    while (matches < limit) {
      long start = after;
      List<Long> batch = transactions.run(tx -> candidates.next(tx, others, start, size));
      List<Long> matching = matcher == null ? batch : matching(batch, matcher);
      matching.forEach(found::add);
      scanned += batch.size();
      matches += matching.size();
      if (matcher != null) {
        progress.scanned(scanned, matches);
      }
      if (batch.size() < size) {
        break;
      }
      after = batch.get(size - 1);
    }
    return found.build().limit(limit).toArray();
  }

  private List<Long> matching(List<Long> ids, PayloadMatcher matcher) {
    List<Long> matching = new ArrayList<>();
    StoredPayload.forEach(
        transactions,
        ids,
        stored -> {
          if (matcher.matchesPayload(stored.bytes()) || matcher.matchesView(stored.view())) {
            matching.add(stored.id());
          }
        });
    return matching;
  }
}
