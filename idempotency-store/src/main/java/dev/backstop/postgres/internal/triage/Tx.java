package dev.backstop.postgres.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.spi.StoredText;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Verdict;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** One transaction: gives out the named statements, each with the planner settings it needs. */
final class Tx {
  private static final Pattern FRAGMENT = Pattern.compile("\\{([a-z]+)}");
  private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");

  private enum Access {
    /** Names its rows. */
    POINT,
    /** Reads all that match. */
    SCAN,
    /** Reads the first that match, in the order of an index. */
    PAGE
  }

  private final Database database;
  private final Transaction transaction;
  private final Map<String, String> statements;
  private final List<Runnable> afterCommit;
  private @Nullable Access access;

  Tx(
      Database database,
      Transaction transaction,
      Map<String, String> statements,
      List<Runnable> afterCommit) {
    this.database = database;
    this.transaction = transaction;
    this.statements = statements;
    this.afterCommit = afterCommit;
  }

  Query query(String name) {
    return handle(Access.POINT).createQuery(sql(name, ""));
  }

  Query query(String name, Filter filter) {
    return filtered(Access.POINT, name, filter);
  }

  Query scan(String name) {
    return handle(Access.SCAN).createQuery(sql(name, ""));
  }

  Query scan(String name, Filter filter) {
    return filtered(Access.SCAN, name, filter);
  }

  Query page(String name, Filter filter, long after, int limit) {
    return filtered(Access.PAGE, name, filter).bind("after", after).bind("limit", limit);
  }

  Update update(String name) {
    return handle(Access.POINT).createUpdate(sql(name, ""));
  }

  Update update(String name, List<Candidate> messages) {
    return update(name).bind("ids", Transaction.longs(Candidate.ids(messages)));
  }

  PreparedBatch batch(String name) {
    return handle(Access.POINT).prepareBatch(sql(name, ""));
  }

  Instant now() {
    return scan("now").mapTo(OffsetDateTime.class).one().toInstant();
  }

  /** The filter, narrowed to what has failed by now. */
  Filter untilNow(Filter filter) {
    Instant now = now();
    return filter.until(filter.until().filter(now::isAfter).orElse(now));
  }

  /** Locks the keys of messages, which must not be none. Refresh them if any may be empty. */
  LockedKeys lock(List<Candidate> messages) {
    // The consumer matters only to a row that is missing, and the refresh deletes that again.
    return lock(messages.get(0).consumerId(), Candidate.keys(messages));
  }

  LockedKeys lock(int consumerId, Set<UUID> keys) {
    handle(Access.POINT);
    try {
      return new LockedKeys(KeyRows.lock(transaction, consumerId, keys));
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  private Query filtered(Access wanted, String name, Filter filter) {
    Integer consumer = KnownConsumer.idOrNull(this, filter.consumer().orElse(null));
    return handle(wanted)
        .createQuery(sql(name, order(filter)))
        .bind("consumer", consumer)
        .bind("cause", filter.cause().map(cause -> StoredText.of(cause, 100)).orElse(null))
        .bind("key", filter.keyBytes().orElse(null))
        .bind("kind", filter.kind().map(FailureKind::label).orElse(null))
        .bind("verdict", filter.verdict().map(Verdict::label).orElse(null))
        .bindByType("since", filter.since().map(Tx::storable).orElse(null), Instant.class)
        .bindByType("until", filter.until().map(Tx::storable).orElse(null), Instant.class)
        .bindByType(
            "ids", filter.ids().map(ids -> ids.toArray(Long[]::new)).orElse(null), Long[].class);
  }

  /** The order of ids, spelled as the most selective index has it. */
  private static String order(Filter filter) {
    if (filter.ids().isPresent()) {
      return "m.id";
    }
    if (filter.keyBytes().isPresent()) {
      return "substring(m.key, 1, 64), m.id";
    }
    if (filter.cause().isPresent()) {
      return "m.cause, m.id";
    }
    return filter.consumer().isPresent() ? "m.consumer_id, m.id" : "m.id";
  }

  private static Instant storable(Instant time) {
    return time.isBefore(Instant.EPOCH)
        ? Instant.EPOCH
        : time.isAfter(END_OF_TIME) ? END_OF_TIME : time;
  }

  /** A statement, with each {@code {name}} replaced by the statement of that name. */
  private String sql(String name, String order) {
    if (name.equals("order")) {
      return order;
    }
    return FRAGMENT
        .matcher(requireNonNull(statements.get(name), name))
        .replaceAll(fragment -> Matcher.quoteReplacement(sql(fragment.group(1), order)));
  }

  private Handle handle(Access wanted) {
    try {
      if (access != wanted) {
        if (wanted == Access.POINT) {
          if (access == Access.PAGE) {
            transaction
                .handle()
                .createQuery(sql("plan-for-arguments", ""))
                .bind("sort", "on")
                .mapToMap()
                .one();
          }
          transaction.pointLookups();
        } else {
          transaction
              .usualPlans()
              .handle()
              .createQuery(sql("plan-for-arguments", ""))
              .bind("sort", wanted == Access.PAGE ? "off" : "on")
              .mapToMap()
              .one();
        }
        access = wanted;
      }
      return transaction.handle();
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  /** Key rows that this transaction has locked. */
  final class LockedKeys {
    private final KeyRows rows;

    private LockedKeys(KeyRows rows) {
      this.rows = rows;
    }

    void refresh() {
      handle(Access.POINT);
      try {
        rows.refresh();
      } catch (SQLException e) {
        throw new UnableToExecuteStatementException(e, null);
      }
    }
  }
}
