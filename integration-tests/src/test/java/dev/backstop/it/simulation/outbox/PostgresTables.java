package dev.backstop.it.simulation.outbox;

import static java.util.Objects.requireNonNull;

import dev.backstop.Ordering;
import dev.backstop.OutgoingMessage;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.OutboxStore;
import dev.backstop.spi.OutsideOutboxStore;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Write;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The real store. Rows of open transactions cannot be aged, so the history's time comes from a
 * function {@code now()} that stands before PostgreSQL's own in the search path.
 */
final class PostgresTables implements Tables, AutoCloseable {
  private static final String CLOCK =
      """
      create table public.clock as select timestamptz '%s' as shows;
      create function public.now() returns timestamptz stable language sql as 'select shows from public.clock';
      do $$ begin
        execute format('alter database %%I set search_path = public, pg_catalog', current_database());
      end $$
      """
          .formatted(START);
  private static final String ROWS =
      """
      select message_id, case when set_aside_at is null then 'PENDING' else 'SET_ASIDE' end, failures,
             false as is_timer, id
      from backstop.outbox
      union all select message_id, 'TIMER', 0, true, id from backstop.timer
      order by is_timer, id
      """;

  private final String url = Servers.createDatabase();
  private final Connection own = DriverManager.getConnection(url);
  private final Deque<Connection> idle = new ArrayDeque<>();
  private final List<Connection> all = new ArrayList<>(List.of(own));
  private final PostgresStore store;
  private final OutboxStore ofConsumer;
  private final OutsideOutboxStore outside;

  PostgresTables() throws SQLException {
    try (Statement statement = own.createStatement()) {
      statement.execute(CLOCK);
    }
    store = PostgresStore.open(url);
    ofConsumer = registerConsumer();
    outside = registerOutside();
  }

  @Override
  public void setTime(Instant now) {
    run(own, new Write("update public.clock set shows = ?", List.of(now.atOffset(ZoneOffset.UTC))));
  }

  @Override
  public Transaction begin(Owner owner) {
    return new Open(owner, idle.isEmpty() ? unchecked(this::connect) : idle.pop());
  }

  @Override
  public OutboxStore register(Owner owner) {
    return owner == Owner.CONSUMER ? registerConsumer() : registerOutside().outbox();
  }

  @Override
  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    try (PreparedStatement statement = own.prepareStatement(ROWS);
        ResultSet row = statement.executeQuery()) {
      while (row.next()) {
        rows.add(
            new Row(row.getObject(1, UUID.class), State.valueOf(row.getString(2)), row.getInt(3)));
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    store.close();
    for (Connection connection : all) {
      connection.close();
    }
  }

  private Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    all.add(connection);
    connection.setAutoCommit(false);
    return connection;
  }

  private OutboxStore registerConsumer() {
    Duration day = Duration.ofDays(1);
    return store
        .register(
            new Registration(
                "ledger",
                "instance",
                "",
                Ordering.KEY,
                WhenOvertaken.UNSAFE,
                day,
                day,
                3,
                LEASE,
                LEASE,
                Set.of("kafka:payments"),
                false,
                false,
                Set.of()))
        .outbox();
  }

  private OutsideOutboxStore registerOutside() {
    return store.registerOutbox(new OutsideOutboxStore.Member("shop", "instance", LEASE));
  }

  private static void run(Connection connection, Write write) {
    try (PreparedStatement statement = connection.prepareStatement(write.sql())) {
      for (int i = 0; i < write.args().size(); i++) {
        statement.setObject(i + 1, write.args().get(i));
      }
      statement.execute();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private final class Open implements Transaction {
    private final Owner owner;
    private final Connection connection;
    private @Nullable Savepoint beforeLast;

    private interface Work {
      void run() throws SQLException;
    }

    Open(Owner owner, Connection connection) {
      this.owner = owner;
      this.connection = connection;
    }

    @Override
    public void publish(UUID id, OutgoingMessage message, boolean isCopy) {
      beforeLast = unchecked(connection::setSavepoint);
      if (owner == Owner.CONSUMER) {
        run(connection, ofConsumer.add(DESTINATION, id, isCopy, id, message));
      } else {
        perform(() -> outside.add(connection, DESTINATION, id, message));
      }
    }

    @Override
    public void undoLast() {
      perform(() -> connection.rollback(requireNonNull(beforeLast)));
    }

    @Override
    public void commit() {
      perform(connection::commit);
      idle.push(connection);
    }

    @Override
    public void rollBack() {
      perform(connection::rollback);
      idle.push(connection);
    }

    private static void perform(Work work) {
      try {
        work.run();
      } catch (SQLException e) {
        throw new AssertionError(e);
      }
    }
  }
}
