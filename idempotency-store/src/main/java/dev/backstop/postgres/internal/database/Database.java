package dev.backstop.postgres.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.PayloadCipher;
import dev.backstop.spi.Upkeep;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Lends out transactions that end in bounded time, whatever the network does. */
public final class Database implements AutoCloseable {
  /** The first statement of a transaction that changes stored messages. */
  public static final String READ_COMMITTED = "set transaction isolation level read committed";

  private final DataSource dataSource;
  private final String schema;
  private final int poolSize;
  private final HandlerConnections handlerConnections;
  private final Map<String, NamedSql> statements = new ConcurrentHashMap<>();
  private final Ciphertexts ciphertexts;
  private final Set<Loan> loans = ConcurrentHashMap.newKeySet();
  private final PoolQueue poolQueue;
  private final VacuumHorizon vacuumHorizon = new VacuumHorizon();
  private final OutageSignals outageSignals = new OutageSignals(this);
  private final TopologyWatch topologyWatch = new TopologyWatch(this);
  private final ScheduledExecutorService reaper;
  private volatile boolean knowsCharacters = true;

  /** A database whose tables are in {@code schema}, which must need no escaping. */
  @SuppressWarnings("FutureReturnValueIgnored") // aborting never throws
  public Database(
      DataSource dataSource,
      String schema,
      int poolSize,
      boolean ownPool,
      @Nullable PayloadCipher cipher) {
    this.ciphertexts = new Ciphertexts(cipher);
    this.dataSource = dataSource;
    this.schema = schema;
    this.poolSize = poolSize;
    this.handlerConnections =
        new HandlerConnections(Math.max(1, poolSize - Math.max(2, poolSize / 4)), ownPool);
    this.poolQueue = new PoolQueue(() -> loans.size() >= poolSize, this::inUse, poolSize);
    this.reaper =
        Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread thread = new Thread(task, "backstop-store-reaper");
              thread.setDaemon(true);
              return thread;
            });
    reaper.scheduleWithFixedDelay(
        () -> loans.stream().filter(Loan::overdue).forEach(Loan::abort),
        250,
        250,
        TimeUnit.MILLISECONDS);
  }

  /** The pool, without the limits that this class puts on its connections. */
  public DataSource dataSource() {
    return dataSource;
  }

  /** Work in a transaction. It must let SQL errors escape. */
  @FunctionalInterface
  public interface Work<R extends @Nullable Object> {
    /** Does the work. */
    R in(Transaction transaction) throws SQLException;
  }

  /**
   * Runs the work at READ COMMITTED and commits.
   *
   * @throws StoreBusyException on a lock timeout, a statement timeout, a deadlock or a busy pool
   * @throws StoreUnavailableException on any other failure of the database
   */
  public <R extends @Nullable Object> R transaction(Limits limits, Work<R> work) {
    return run(
        limits,
        false,
        preamble(limits, false),
        tx -> {
          R result = work.in(tx);
          tx.commit();
          return result;
        });
  }

  /**
   * Like {@link #transaction}, for work that runs handlers' statements and commits by itself.
   *
   * @param defaultIsolation whether to keep the connection's isolation level
   */
  public <R> R transactionEndedByWork(Limits limits, boolean defaultIsolation, Work<R> work) {
    return run(limits, false, preamble(limits, defaultIsolation), work);
  }

  /** The first statements of a transaction with these limits. */
  public List<String> preamble(Limits limits, boolean defaultIsolation) {
    List<String> statements = new ArrayList<>();
    if (!defaultIsolation) {
      statements.add(READ_COMMITTED);
    }
    statements.add(limits.statement());
    statements.addAll(topology().remoteLockTimeout(Long.toString(limits.lockMillis())));
    return statements;
  }

  /** False for the encoding SQL_ASCII, in which PostgreSQL may cut a text inside a character. */
  public boolean knowsCharacters() {
    return knowsCharacters;
  }

  void noteEncoding(String encoding) {
    knowsCharacters = !encoding.equals("SQL_ASCII");
  }

  /**
   * Runs work that makes a single {@link SqlCall}, in one round trip. On Citus it may make more.
   */
  public <R> R lookUp(Limits limits, Work<R> work) {
    return topology().isDistributed()
        ? transaction(limits, work)
        : run(limits, true, List.of(limits.statement()), work);
  }

  private <R extends @Nullable Object> R run(
      Limits limits, boolean autoCommit, List<String> preamble, Work<R> work) {
    try (Loan loan = borrow(limits, autoCommit)) {
      Transaction transaction = new Transaction(this, loan.connection, preamble);
      try {
        R result = work.in(transaction);
        poolQueue.answered();
        return result;
      } catch (SQLException | RuntimeException e) {
        if (SqlErrors.isOutage(e)) {
          loan.abort(); // after a failover it may lead to a standby
        }
        throw e;
      }
    } catch (SQLException e) {
      throw SqlErrors.translate(e);
    }
  }

  /**
   * The statement with this name, whose first part names its resource under the store's package.
   */
  public NamedSql statement(String name) {
    if (!statements.containsKey(name)) {
      statements.putAll(statementsIn(name.substring(0, name.indexOf('.')), schema));
    }
    return topology().adapt(requireNonNull(statements.get(name), name));
  }

  /** The store's cipher. */
  public Ciphertexts ciphertexts() {
    return ciphertexts;
  }

  /** The name of the schema. */
  public String schema() {
    return schema;
  }

  static Map<String, NamedSql> statementsIn(String file, String schema) {
    return read(file + ".sql", schema).map(NamedSql::parseAll).orElse(Map.of());
  }

  /** A resource of the store, for this schema. */
  static Optional<String> read(String resource, String schema) {
    try (InputStream in =
        Database.class.getResourceAsStream("/dev/backstop/postgres/" + resource)) {
      return in == null
          ? Optional.empty()
          : Optional.of(
              new String(in.readAllBytes(), UTF_8).replace("{schema}", '"' + schema + '"'));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Loan borrow(Limits limits, boolean autoCommit) throws SQLException {
    Loan loan = watch(poolQueue.take(dataSource::getConnection), limits);
    try {
      loan.connection.setAutoCommit(autoCommit);
      loan.connection.setNetworkTimeout(Runnable::run, 0); // the loan's limit takes its place
      return loan;
    } catch (SQLException e) {
      loan.close();
      throw e;
    }
  }

  public Loan watch(Connection connection, Limits limits) {
    Loan loan = new Loan(connection, limits.total(), loans);
    loans.add(loan);
    return loan;
  }

  public HandlerConnections handlerConnections() {
    return handlerConnections;
  }

  public PoolQueue poolQueue() {
    return poolQueue;
  }

  /** As it was when last {@linkplain Transaction#readTopology read}. */
  public Topology topology() {
    return topologyWatch.current();
  }

  TopologyWatch topologyWatch() {
    return topologyWatch;
  }

  public VacuumHorizon vacuumHorizon() {
    return vacuumHorizon;
  }

  public OutageSignals outageSignals() {
    return outageSignals;
  }

  public Upkeep.Pool pool() {
    return new Upkeep.Pool(inUse(), poolSize, poolQueue.isBusy());
  }

  private int inUse() {
    return Pools.activeIn(dataSource).orElse(loans.size());
  }

  @Override
  public void close() {
    reaper.shutdownNow();
    loans.forEach(Loan::abort);
  }
}
