package dev.backstop.postgres.internal.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.postgresql.PGConnection;

/** An open transaction. Its settings travel with the next statement, which saves a round trip. */
public final class Transaction {
  private final Database database;
  private final Connection connection;
  private final List<String> unsent;
  private final List<Runnable> afterCommit = new ArrayList<>();
  private Planning planning = Planning.ANY;

  public Transaction(Database database, Connection connection, List<String> preamble) {
    this.database = database;
    this.connection = connection;
    this.unsent = new ArrayList<>(preamble);
  }

  /** Starts a call of the statement with this name, such as {@code inbox.look_up}. */
  public SqlCall sql(String name) {
    return new SqlCall(this, database.statement(name));
  }

  /** The store's cipher. */
  public Ciphertexts ciphertexts() {
    return database.ciphertexts();
  }

  /** Reads the stored values of the consumer that the row's {@code consumer_id} names. */
  public ConsumerCodec codecToRead(ResultSet row) throws SQLException {
    return new ConsumerCodec(ciphertexts(), row.getInt("consumer_id"));
  }

  /** Reads the stored values of a message, by its {@code consumer_id} and {@code origin_hash}. */
  public ColumnCodec codecOfMessage(ResultSet row) throws SQLException {
    return codecToRead(row).message(row.getObject("origin_hash", UUID.class));
  }

  /** Stores values as this consumer does, for code that is not one of its instances. */
  public ConsumerCodec codecToWrite(int consumerId) throws SQLException {
    ConsumerCodec codec = new ConsumerCodec(ciphertexts(), consumerId);
    sql("encryption.key_check")
        .bind("consumer", consumerId)
        .forEach(row -> codec.follow(row.getString("name"), row.getBytes("key_check")));
    return codec;
  }

  /** Whether dead rows are piling up, as far as this process knows. */
  public boolean vacuumIsBlocked() {
    return database.vacuumHorizon().blocked().isPresent();
  }

  /** Undoes the planner settings of Backstop's statements, for a handler's SQL that follows. */
  public Transaction usualPlans() {
    changePlanner(Planning.ANY);
    return this;
  }

  /** As it was when last {@linkplain #readTopology read}. */
  public Topology topology() {
    return database.topology();
  }

  /**
   * Finds out where the inbox is, for this transaction and all that follow.
   *
   * @throws dev.backstop.BackstopException if Citus holds Backstop's tables in a way that is unsafe
   */
  public Topology readTopology() throws SQLException {
    return database.topologyWatch().read(this);
  }

  /** See {@link Topology#awaitCommits(Transaction)}. */
  public void awaitCommits() throws SQLException {
    topology().awaitCommits(this);
  }

  /** For one that changes no inbox row. See {@link Topology#atomicCommit}. */
  public Transaction requireAtomicCommit() {
    unsent.addAll(topology().atomicCommit());
    return this;
  }

  /** The connection, once the settings are in force. */
  public Connection connection() throws SQLException {
    if (!unsent.isEmpty()) {
      try (PreparedStatement settings = connection.prepareStatement(String.join(";", unsent))) {
        unsent.clear();
        settings.execute();
      }
    }
    return connection;
  }

  /** Runs the action if {@link Database#transaction} commits this transaction. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  /** Sends nothing to the server. */
  int prepareThreshold() throws SQLException {
    return connection.unwrap(PGConnection.class).getPrepareThreshold();
  }

  void commit() throws SQLException {
    topology().commit(connection);
    afterCommit.forEach(Runnable::run);
  }

  /** From the next statement on. */
  public Transaction limitLockWaits(Duration limit) {
    unsent.add("set local lock_timeout = " + limit.toMillis());
    unsent.addAll(topology().remoteLockTimeout(Long.toString(limit.toMillis())));
    return this;
  }

  void prepareFor(NamedSql sql) {
    if (sql.planning() != Planning.ANY) {
      changePlanner(sql.planning());
    }
    unsent.addAll(topology().before(sql));
  }

  List<String> takeUnsent() {
    List<String> settings = List.copyOf(unsent);
    unsent.clear();
    return settings;
  }

  private void changePlanner(Planning wanted) {
    if (wanted != planning) {
      unsent.add(database.statement(wanted.statement).text());
      planning = wanted;
    }
  }
}
