package dev.backstop.postgres.internal.outbox;

import dev.backstop.BackstopException;
import dev.backstop.OutgoingMessage;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.ConsumerClock;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.InstanceEncryption;
import dev.backstop.postgres.internal.database.Limits;
import dev.backstop.postgres.internal.database.SqlErrors;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.OutboxStore;
import dev.backstop.spi.OutsideOutboxStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One instance's view of an outbox that belongs to no consumer. */
public final class PostgresOutsideOutbox implements OutsideOutboxStore {
  private static final String INVALID_DATABASE = "3D000";

  private final Database database;
  private final Member member;
  private final Row row;
  private final ConsumerClock clock;
  private final InstanceEncryption encryption;
  private final OutboxStore outbox;
  private final UUID instanceId = UUID.randomUUID();

  /** A row of the table {@code consumer}. A real consumer has no token. */
  private record Row(int id, @Nullable UUID token, String database, Instant readAt) {}

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Beat(Instant now, byte @Nullable [] keyCheck) {}

  private PostgresOutsideOutbox(
      Database database, Member member, Row row, InstanceEncryption encryption) {
    this.encryption = encryption;
    this.database = database;
    this.member = member;
    this.row = row;
    this.clock = new ConsumerClock(row.readAt());
    this.outbox = new PostgresOutbox(database, row.id(), member.lease(), clock, encryption);
  }

  /**
   * Finds the outbox or adds it.
   *
   * @throws BackstopException if its name is a consumer's, or has been renamed
   */
  public static OutsideOutboxStore register(Database database, Member member) {
    String name = member.outbox();
    return database.transaction(
        Limits.LONG,
        tx -> {
          tx.sql("outside.register").bind("name", name).bind("token", UUID.randomUUID()).update();
          refuseFormerName(tx, name);
          tx.readTopology(); // the store may have been open for long
          Row found = find(tx, name);
          if (found.token() == null) {
            throw new BackstopException(
                "%1$s is the name of a consumer in this store, so an outbox cannot have it. Give the outbox another, such as %1$s-outbox."
                    .formatted(name));
          }
          tx.sql("outside.restore").bind("consumer", found.id()).update();
          return new PostgresOutsideOutbox(
              database, member, found, InstanceEncryption.join(tx, found.id(), name));
        });
  }

  /** Refuses a consumer that has just registered under the name of an outbox. */
  public static void refuseAsConsumer(Database database, String name) {
    if (database.lookUp(Limits.SHORT, tx -> find(tx, name)).token() != null) {
      throw new BackstopException(
          "%1$s is the name of an outbox in this store, so a consumer cannot have it. Give the consumer another name."
              .formatted(name));
    }
  }

  @Override
  public void add(Connection connection, String destination, UUID id, OutgoingMessage message)
      throws SQLException {
    StoredMessage stored = StoredMessage.of(id, message, encryption.codec(), clock);
    int added;
    try {
      added =
          new Transaction(database, connection, List.of())
              .requireAtomicCommit()
              .sql(stored.dueAt() == null ? "outside.add" : "outside.add_timer")
              .bind("consumer", row.id())
              .bind("token", row.token())
              .bind("database", row.database())
              .bind("destination", destination)
              .bind("dueAt", stored.dueAt())
              .bind("id", id)
              .bind("keyDigest", stored.keyDigest())
              .bind("key", stored.key())
              .bind("payload", stored.payload())
              .bind("headers", stored.headers())
              .update();
    } catch (SQLException e) {
      throw explained(e);
    }
    if (added != 1) {
      throw new SQLException(cannotPublish(otherDatabase()), INVALID_DATABASE);
    }
  }

  @Override
  public OutboxStore outbox() {
    return outbox;
  }

  @Override
  public void heartbeat() {
    clock.follow(database.transaction(Limits.SHORT, this::beat));
    encryption.requireKey();
  }

  private Instant beat(Transaction tx) throws SQLException {
    Beat beat =
        tx.sql("outside.heartbeat")
            .bind("id", instanceId)
            .bind("consumer", row.id())
            .bind("name", member.instance())
            .bind("keyId", encryption.keyId())
            .bindTexts("slowedBecause", encryption.notices())
            .one(result -> new Beat(Columns.instant(result, "now"), result.getBytes("key_check")));
    encryption.heartbeat(tx, beat.keyCheck());
    return beat.now();
  }

  @Override
  public void leave() {
    database.transaction(
        Limits.SHORT, tx -> tx.sql("instances.leave").bind("id", instanceId).update());
  }

  @Override
  public void skipTime(Duration time) {
    clock.skip(database, row.id(), time);
  }

  /** Keeps the SQLSTATE, by which the user's code decides whether to try again. */
  private SQLException explained(SQLException failure) {
    String state = SqlErrors.state(failure);
    String why =
        switch (state) {
          case "42P01", "3F000" -> otherDatabase();
          case "25006" ->
              "the transaction is read-only, or the server is a standby. Publish from a transaction that may write";
          case "42501" ->
              "the connection's role lacks a right. Grant it usage of schema %s, select on its table consumer, and insert on outbox and timer"
                  .formatted(database.schema());
          default -> null;
        };
    return why == null ? failure : new SQLException(cannotPublish(why), state, failure);
  }

  private String otherDatabase() {
    return "the connection leads to another database than the store's (%s). Open the store on the database that your transactions write to"
        .formatted(row.database());
  }

  private String cannotPublish(String why) {
    return "Outbox %s cannot take the message: %s.".formatted(member.outbox(), why);
  }

  private static Row find(Transaction tx, String name) throws SQLException {
    return tx.sql("outside.find")
        .bind("name", name)
        .one(
            result ->
                new Row(
                    result.getInt("id"),
                    result.getObject("outbox_token", UUID.class),
                    result.getString("database"),
                    Columns.instant(result, "now")));
  }

  /** A new outbox under that name would not send what the renamed one holds. */
  private static void refuseFormerName(Transaction tx, String name) throws SQLException {
    Optional<String> renamed =
        tx.sql("consumers.renamed_from").bind("name", name).first(result -> result.getString(1));
    if (renamed.isPresent()) {
      throw new BackstopException(
          "%1$s has been renamed to %2$s. Use that name, or undo the change with 'redrive-cli consumer rename %2$s %1$s'."
              .formatted(name, renamed.get()));
    }
  }
}
