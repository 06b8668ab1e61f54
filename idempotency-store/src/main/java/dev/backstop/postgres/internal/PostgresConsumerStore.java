package dev.backstop.postgres.internal;

import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Sql;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.journal.PostgresJournal;
import dev.backstop.postgres.internal.messages.Inbox;
import dev.backstop.postgres.internal.messages.OwnTransaction;
import dev.backstop.postgres.internal.messages.PostgresLeases;
import dev.backstop.postgres.internal.messages.Settlement;
import dev.backstop.postgres.internal.outbox.PostgresOutbox;
import dev.backstop.postgres.internal.upkeep.PostgresUpkeep;
import dev.backstop.postgres.internal.writes.Writes;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Journal;
import dev.backstop.spi.Leases;
import dev.backstop.spi.Outbox;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Result;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.spi.Upkeep;
import dev.backstop.spi.Write;
import dev.backstop.spi.WriteFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One consumer instance's view of the database. */
public final class PostgresConsumerStore implements ConsumerStore {
  // A group gives way well before the server's deadlock check would pick a message as its victim.
  private static final Limits GROUP = new Limits(Duration.ofMillis(250), Duration.ofSeconds(10));
  private static final Write CHECK_CONSTRAINTS_NOW =
      new Write("set constraints all immediate", List.of());

  private final Scope scope;
  private final Inbox inbox;
  private final Leases leases;
  private final PostgresJournal journal;
  private final Outbox outbox;
  private final Upkeep upkeep;

  private PostgresConsumerStore(Scope scope) {
    this.scope = scope;
    this.inbox = new Inbox(scope);
    this.leases = new PostgresLeases(scope);
    this.journal = new PostgresJournal(scope);
    this.outbox = new PostgresOutbox(scope);
    this.upkeep = new PostgresUpkeep(scope, inbox, journal);
  }

  /** Stores the consumer's settings. */
  public static ConsumerStore register(Database database, Registration registration) {
    Sql sql = database.sql("upkeep.sql");
    String ordering = label(registration.ordering());
    int id =
        database.transaction(
            Limits.LONG,
            tx -> {
              Handle handle = tx.handle();
              String before =
                  handle
                      .createQuery(sql.get("ordering"))
                      .bind("name", registration.consumer())
                      .mapTo(String.class)
                      .findOne()
                      .orElse(ordering);
              int consumerId =
                  handle
                      .createQuery(sql.get("register"))
                      .bind("name", registration.consumer())
                      .bind("ordering", ordering)
                      .bind("whenOvertaken", label(registration.whenOvertaken()))
                      .bind("retention", registration.retention().toMillis())
                      .bind("replayWindow", registration.replayWindow().toMillis())
                      .bind("maxRedrives", registration.maxRedrives())
                      .mapTo(Integer.class)
                      .one();
              if (!before.equals(ordering)) {
                // Keys that their dead letters blocked may be free to run now.
                handle
                    .createUpdate(database.sql("keys.sql").get("reconsider"))
                    .bind("consumer", consumerId)
                    .execute();
              }
              return consumerId;
            });
    return new PostgresConsumerStore(new Scope(database, id, registration));
  }

  @Override
  public Admission admit(Collection<UUID> inboxHashes, Collection<UUID> keyHashes) {
    return scope.database().lookUp(Limits.SHORT, tx -> inbox.admit(tx, inboxHashes, keyHashes));
  }

  @Override
  public Write write(String sql, @Nullable Object[] args) {
    return Writes.check(sql, args);
  }

  @Override
  public List<Result> commit(List<Outcome> group, boolean alone) {
    return scope
        .database()
        .transaction(
            alone ? scope.messageLimits() : GROUP,
            tx -> {
              if (!alone) {
                // No message may lean on a later one of its group to meet a deferred constraint.
                tx.sendWithNext(CHECK_CONSTRAINTS_NOW.sql());
              }
              List<Result> results = Settlement.settle(scope, inbox, tx, group);
              List<Write> writes = new ArrayList<>();
              for (int i = 0; i < group.size(); i++) {
                if (results.get(i) == Result.RECORDED) {
                  writes.addAll(group.get(i).writes());
                }
              }
              if (!writes.isEmpty()) {
                run(tx.usualPlans(), writes, alone);
              }
              return results;
            });
  }

  private void run(Transaction tx, List<Write> writes, boolean alone) throws SQLException {
    if (alone) {
      writes.add(CHECK_CONSTRAINTS_NOW);
      Writes.runEach(tx.connection(), writes, scope.registration().handlerTimeout());
      return;
    }
    long began = System.nanoTime();
    try {
      Writes.runAll(tx.connection(), writes);
    } catch (SQLException | RuntimeException e) {
      if (System.nanoTime() - began > GROUP.total().toNanos() / 2) {
        // Cut for being slow. If the store is away too, the next call finds that out.
        throw new StoreBusyException("a group's writes took too long", null);
      }
      if (SqlErrors.isOutage(e) || SqlErrors.isContention(e)) {
        throw e;
      }
      throw new WriteFailedException("", e);
    }
  }

  @Override
  public HandlerTransaction begin(@Nullable TransactionOpener opener, Duration patience)
      throws InterruptedException {
    return OwnTransaction.begin(scope, inbox, opener, patience);
  }

  @Override
  public Leases leases() {
    return leases;
  }

  @Override
  public Journal journal() {
    return journal;
  }

  @Override
  public Outbox outbox() {
    return outbox;
  }

  @Override
  public Upkeep upkeep() {
    return upkeep;
  }

  private static String label(Enum<?> setting) {
    return setting.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
