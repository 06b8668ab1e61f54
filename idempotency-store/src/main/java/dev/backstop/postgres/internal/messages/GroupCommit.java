package dev.backstop.postgres.internal.messages;

import dev.backstop.postgres.internal.database.AsciiText;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.writes.Catalog;
import dev.backstop.postgres.internal.writes.CatalogCache;
import dev.backstop.postgres.internal.writes.GroupWrites;
import dev.backstop.postgres.internal.writes.Writes;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreRefusedException;
import dev.backstop.spi.Write;
import dev.backstop.spi.WriteFailedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records a group of outcomes, and runs their writes, in one transaction.
 *
 * <p>Handlers' writes run at the connection's default isolation level, and everything else that
 * changes stored messages at READ COMMITTED. A group that needs both, or whose messages cannot be
 * kept apart, fails like one with a bad write: it is split until its parts can commit.
 */
public final class GroupCommit {
  // A group gives way well before the server's deadlock check would pick a message as its victim.
  private static final Limits GROUP = new Limits(Duration.ofMillis(250), Duration.ofSeconds(10));
  // Each lost race means that another transaction has committed, so this many take no time.
  private static final int MAX_RACES = 30;

  private final Scope scope;
  private final Database database;
  private final Inbox inbox;
  private final CatalogCache catalogs;

  /** For one consumer. */
  public GroupCommit(Scope scope, Inbox inbox, CatalogCache catalogs) {
    this.scope = scope;
    this.database = scope.database();
    this.inbox = inbox;
    this.catalogs = catalogs;
  }

  /** See {@link dev.backstop.spi.ConsumerStore#commit}. */
  public List<Result> commit(List<Outcome> group, boolean alone) {
    try {
      return commitDespiteRaces(group, alone);
    } catch (StoreRefusedException e) {
      if (!SqlErrors.isUntranslatable(e)) {
        throw e;
      } else if (group.size() > 1) {
        throw mustSplit("the database cannot hold the text of one of its outcomes");
      }
      return commitDespiteRaces(inAscii(group), alone);
    }
  }

  /** Queued writes read nothing into the handler, so repeating them is as good as running it. */
  private List<Result> commitDespiteRaces(List<Outcome> group, boolean alone) {
    long deadline = System.nanoTime() + scope.registration().handlerTimeout().toNanos();
    for (int races = 1; ; races++) {
      try {
        return commitOnce(group, alone);
      } catch (WriteFailedException e) {
        if (!SqlErrors.isSerializationFailure(e)
            || races == MAX_RACES
            || System.nanoTime() - deadline > 0) {
          throw e;
        }
      }
    }
  }

  private List<Result> commitOnce(List<Outcome> group, boolean alone) {
    Limits limits = alone ? scope.messageLimits() : GROUP;
    if (group.stream().noneMatch(GroupCommit::hasHandlerWrites)) {
      return database.transaction(limits, tx -> recordOnly(tx, group));
    }
    // Known in advance, this saves each round of splitting a transaction.
    GroupWrites all = writesOf(group, null);
    catalogs.last().ifPresent(catalog -> requireSharing(all, catalog));
    boolean onlySuccesses = group.stream().allMatch(Outcome.Done.class::isInstance);
    return database.transactionEndedByWork(
        limits,
        onlySuccesses,
        tx -> {
          if (!onlySuccesses && !defaultsToReadCommitted(tx)) {
            throw mustSplit("its outcomes need different isolation levels");
          }
          List<Result> results = Settlement.settle(scope, inbox, tx, storable(group));
          boolean allRecorded = results.stream().allMatch(Result.RECORDED::equals);
          runAndCommit(tx, allRecorded ? all : writesOf(group, results), alone);
          return results;
        });
  }

  /** The only writes are Backstop's own, such as a dead letter's copy. */
  private List<Result> recordOnly(Transaction tx, List<Outcome> group) throws SQLException {
    List<Result> results = Settlement.settle(scope, inbox, tx, storable(group));
    List<Write> writes = recordedWrites(group, results).stream().flatMap(List::stream).toList();
    if (!writes.isEmpty()) {
      Writes.runAll(tx.connection(), writes);
    }
    return results;
  }

  private void runAndCommit(Transaction tx, GroupWrites writes, boolean alone) throws SQLException {
    Catalog catalog = catalogs.current(tx.usualPlans());
    Connection connection = tx.connection();
    requireSharing(writes, catalog);
    long began = System.nanoTime();
    try {
      List<Write> statements = writes.inOrder(connection, catalog);
      if (alone) {
        Writes.runEach(connection, statements, scope.registration().handlerTimeout());
      } else {
        Writes.runAll(connection, statements);
      }
      connection.commit(); // here, since it may run the last message's deferred checks
    } catch (SQLException | RuntimeException e) {
      if (!alone && System.nanoTime() - began > GROUP.total().toNanos() / 2) {
        // Cut for being slow. If the store is away too, the next call finds that out.
        throw new StoreBusyException("a group's writes took too long", null);
      }
      if (e instanceof WriteFailedException
          || SqlErrors.isOutage(e)
          || (!alone && SqlErrors.isContention(e))) {
        throw e;
      }
      if (!alone && SqlErrors.isAboutNames(e)) {
        catalogs.forget();
      }
      throw new WriteFailedException("", e);
    }
    if (writes.spoilSession(catalog)) {
      connection.abort(Runnable::run);
    }
  }

  private static boolean defaultsToReadCommitted(Transaction tx) throws SQLException {
    return tx.sql("server.default_isolation").one(row -> row.getString(1)).endsWith("committed");
  }

  private static void requireSharing(GroupWrites writes, Catalog catalog) {
    if (!writes.canShareTransaction(catalog)) {
      throw mustSplit("a message needs a transaction of its own");
    }
  }

  private static WriteFailedException mustSplit(String why) {
    return new WriteFailedException("", new SQLException("the group must be split: " + why));
  }

  private static boolean hasHandlerWrites(Outcome outcome) {
    return outcome instanceof Outcome.Done && !outcome.writes().isEmpty();
  }

  private static GroupWrites writesOf(List<Outcome> group, @Nullable List<Result> results) {
    return new GroupWrites(recordedWrites(group, results));
  }

  /** Without results, as if each were recorded. */
  private static List<List<Write>> recordedWrites(
      List<Outcome> group, @Nullable List<Result> results) {
    List<List<Write>> writes = new ArrayList<>(group.size());
    for (int i = 0; i < group.size(); i++) {
      if (!group.get(i).writes().isEmpty()
          && (results == null || results.get(i) == Result.RECORDED)) {
        writes.add(group.get(i).writes());
      }
    }
    return writes;
  }

  private List<Outcome> storable(List<Outcome> group) {
    return database.knowsCharacters() ? group : inAscii(group);
  }

  private static List<Outcome> inAscii(List<Outcome> group) {
    return group.stream().map(outcome -> outcome.withText(AsciiText::of)).toList();
  }
}
