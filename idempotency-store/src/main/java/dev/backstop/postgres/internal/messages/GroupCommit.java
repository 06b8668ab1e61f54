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
import dev.backstop.postgres.internal.writes.TimedWrites;
import dev.backstop.postgres.internal.writes.Writes;
import dev.backstop.spi.GroupResult;
import dev.backstop.spi.GroupTry;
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
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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
  // More would spend much of the handler's timeout on round trips.
  private static final int MAX_ONE_AT_A_TIME = 100;
  // A slower answer tells of a stall, and not of the network.
  private static final Duration LONGEST_ROUND_TRIP = Duration.ofMillis(300);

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

  /** See {@link dev.backstop.spi.ConsumerStore#commitGroup}. */
  public GroupResult commitGroup(List<Outcome> group, GroupTry how) {
    return inStorableText(group, storable -> tryGroup(storable, how));
  }

  /** See {@link dev.backstop.spi.ConsumerStore#commitAlone}. */
  public Result commitAlone(Outcome outcome) {
    return inStorableText(List.of(outcome), this::tryAlone);
  }

  private <R> R inStorableText(List<Outcome> group, Function<List<Outcome>, R> commit) {
    try {
      return commit.apply(database.knowsCharacters() ? group : inAscii(group));
    } catch (StoreRefusedException e) {
      if (!SqlErrors.isUntranslatable(e)) {
        throw e;
      } else if (group.size() > 1) {
        throw mustSplit("the database cannot hold the text of one of its outcomes");
      }
      return commit.apply(inAscii(group));
    }
  }

  private GroupResult tryGroup(List<Outcome> group, GroupTry how) {
    if (group.stream().noneMatch(GroupCommit::hasHandlerWrites)) {
      return new GroupResult.Committed(
          database.transaction(GROUP, tx -> recordOnly(tx, group)), Duration.ZERO);
    }
    // Known in advance, this saves each round of splitting a transaction.
    GroupWrites all = writesOf(group, null);
    catalogs.last().ifPresent(catalog -> requireSharing(all, catalog));
    boolean onlySuccesses = group.stream().allMatch(Outcome.Done.class::isInstance);
    Database.Work<GroupResult> commit =
        tx -> {
          if (!onlySuccesses && !defaultsToReadCommitted(tx)) {
            throw mustSplit("its outcomes need different isolation levels");
          }
          return settleAndWrite(tx, group, all, how.oneByOne());
        };
    Duration patience = how.turnPatience();
    if (patience == null) {
      return database.transactionEndedByWork(GROUP, onlySuccesses, commit);
    }
    return database.transactionEndedByWork(
        new Limits(patience, GROUP.total()),
        onlySuccesses,
        tx ->
            switch (GroupTurn.take(scope, tx, all.tables(), patience)) {
              case MISSED -> new GroupResult.TurnMissed();
              case TAKEN -> commit.in(tx);
              // This transaction then only holds the turn for another.
              case TAKEN_TOO_LATE_TO_SEE ->
                  database.transactionEndedByWork(GROUP, onlySuccesses, commit);
            });
  }

  private GroupResult settleAndWrite(
      Transaction tx, List<Outcome> group, GroupWrites all, boolean oneByOne) throws SQLException {
    List<Result> results = Settlement.settle(scope, inbox, tx, group);
    GroupWrites writes =
        results.stream().allMatch(Result.RECORDED::equals) ? all : writesOf(group, results);
    long asked = System.nanoTime();
    Catalog catalog = catalogs.current(tx.usualPlans());
    Connection connection = tx.connection();
    long began = System.nanoTime();
    Duration roundTrip = Duration.ofNanos(Math.min(began - asked, LONGEST_ROUND_TRIP.toNanos()));
    requireSharing(writes, catalog);
    try {
      List<List<Write>> messages = byPosition(writes.inOrder(connection, catalog), group, results);
      Optional<GroupResult> cutShort =
          oneByOne
              ? TimedWrites.oneByOne(connection, messages, roundTrip)
              : TimedWrites.together(connection, messages, roundTrip);
      if (cutShort.isPresent()) {
        return cutShort.get();
      }
      Duration writing = Duration.ofNanos(System.nanoTime() - began).minus(roundTrip);
      commit(connection, writes, catalog);
      return new GroupResult.Committed(results, writing);
    } catch (SQLException | RuntimeException e) {
      if (System.nanoTime() - began > GROUP.total().toNanos() / 2) {
        // Its connection was cut. If the store is away too, the next call finds that out.
        throw new StoreBusyException("a group's writes took too long", null);
      } else if (SqlErrors.isOutage(e)) {
        throw e;
      } else if (SqlErrors.isContention(e)) {
        return new GroupResult.Contended();
      } else if (SqlErrors.isAboutNames(e)) {
        catalogs.forget();
      }
      throw new WriteFailedException("", e);
    }
  }

  /** Queued writes read nothing into the handler, so repeating them is as good as running it. */
  private Result tryAlone(List<Outcome> one) {
    if (!hasHandlerWrites(one.get(0))) {
      return database.transaction(scope.messageLimits(), tx -> recordOnly(tx, one)).get(0);
    }
    long deadline = System.nanoTime() + scope.registration().handlerTimeout().toNanos();
    boolean inBulk = one.get(0).writes().size() > MAX_ONE_AT_A_TIME;
    for (int races = 1; ; races++) {
      try {
        return settleAndWriteAlone(one, inBulk);
      } catch (WriteFailedException e) {
        if (inBulk && !SqlErrors.isContention(e)) {
          inBulk = false; // once more, to name the statement
        } else if (!SqlErrors.isSerializationFailure(e)
            || races >= MAX_RACES
            || System.nanoTime() - deadline > 0) {
          throw e;
        }
      }
    }
  }

  private Result settleAndWriteAlone(List<Outcome> one, boolean inBulk) {
    Duration limit = scope.registration().handlerTimeout();
    return database.transactionEndedByWork(
        scope.messageLimits(),
        true,
        tx -> {
          List<Result> results = Settlement.settle(scope, inbox, tx, one);
          GroupWrites writes = writesOf(one, results);
          Catalog catalog = catalogs.current(tx.usualPlans());
          Connection connection = tx.connection();
          try {
            for (List<Write> statements : writes.inOrder(connection, catalog)) {
              if (inBulk) {
                TimedWrites.inBulk(connection, statements, limit);
              } else {
                Writes.runEach(connection, statements, limit);
              }
            }
            commit(connection, writes, catalog);
          } catch (SQLException | RuntimeException e) {
            if (e instanceof WriteFailedException || SqlErrors.isOutage(e)) {
              throw e;
            }
            throw new WriteFailedException("", e);
          }
          return results.get(0);
        });
  }

  /** Counts as one of the writes, since it may run the last message's deferred checks. */
  private void commit(Connection connection, GroupWrites writes, Catalog catalog)
      throws SQLException {
    database.topology().commit(connection);
    if (writes.spoilSession(catalog)) {
      connection.abort(Runnable::run);
    }
  }

  /** The only writes are Backstop's own, such as a dead letter's copy. */
  private List<Result> recordOnly(Transaction tx, List<Outcome> group) throws SQLException {
    List<Result> results = Settlement.settle(scope, inbox, tx, group);
    List<Write> writes = recordedWrites(group, results).stream().flatMap(List::stream).toList();
    if (!writes.isEmpty()) {
      Writes.runAll(tx.connection(), writes);
    }
    return results;
  }

  private static boolean defaultsToReadCommitted(Transaction tx) throws SQLException {
    return tx.sql("server.default_isolation").one(row -> row.getString(1)).endsWith("committed");
  }

  private static void requireSharing(GroupWrites writes, Catalog catalog) {
    if (!writes.canShareTransaction(catalog) || writes.catchErrors(catalog)) {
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
      if (writes(group.get(i), results == null ? Result.RECORDED : results.get(i))) {
        writes.add(group.get(i).writes());
      }
    }
    return writes;
  }

  /** Puts an empty list in for each outcome that has no writes to run. */
  private static List<List<Write>> byPosition(
      List<List<Write>> recorded, List<Outcome> group, List<Result> results) {
    Iterator<List<Write>> next = recorded.iterator();
    List<List<Write>> all = new ArrayList<>(group.size());
    for (int i = 0; i < group.size(); i++) {
      all.add(writes(group.get(i), results.get(i)) ? next.next() : List.of());
    }
    return all;
  }

  private static boolean writes(Outcome outcome, Result result) {
    return result == Result.RECORDED && !outcome.writes().isEmpty();
  }

  private static List<Outcome> inAscii(List<Outcome> group) {
    return group.stream().map(outcome -> outcome.withText(AsciiText::of)).toList();
  }
}
