package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.HandlerTransaction;
import dev.backstop.spi.Journal;
import dev.backstop.spi.Leases;
import dev.backstop.spi.OpenTransaction;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Result;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The real store, with time moved on by ageing its rows. */
final class PostgresSharedStore implements SharedStore, AutoCloseable {
  private static final String TICK =
      """
      update backstop.message set due_at = due_at - interval '1 minute', waiting_since = waiting_since - interval '1 minute';
      update backstop.key set due_at = due_at - interval '1 minute';
      update backstop.step set deadline = deadline - interval '1 minute';
      update backstop.instance set steady_since = steady_since - interval '1 minute',
        seen_at = case when name = any (?) then now() else seen_at - interval '1 minute' end""";
  private static final String ROWS =
      """
      select origin, state = 'dead', kind, attempts, strikes, state = 'dead' and needs_fix,
             case when state = 'dead' then open_risks else '{}' end
      from backstop.judged_message order by id
      """;
  private static final String REASON = "as the simulation says";

  private final String url = Servers.createDatabase();
  private final PostgresStore store = PostgresStore.open(url);
  private final Operator operator = store.triage().as("simulation");
  private final Connection connection;

  PostgresSharedStore() throws SQLException {
    connection = DriverManager.getConnection(url);
  }

  @Override
  public Access register(Registration registration) {
    return new Instance(store.register(registration));
  }

  @Override
  public void tick(Set<String> beating) {
    try (PreparedStatement statement = connection.prepareStatement(TICK)) {
      statement.setArray(1, connection.createArrayOf("text", beating.toArray()));
      statement.execute();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(ROWS);
        ResultSet row = statement.executeQuery()) {
      while (row.next()) {
        Set<Risk> risks = EnumSet.noneOf(Risk.class);
        Stream.of((String[]) row.getArray(7).getArray()).map(Risk::ofLabel).forEach(risks::add);
        rows.add(
            new Row(
                Origin.parse(row.getString(1)),
                row.getBoolean(2),
                row.getString(3) == null ? null : FailureKind.ofLabel(row.getString(3)),
                row.getInt(4),
                row.getInt(5),
                row.getBoolean(6),
                risks));
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return rows;
  }

  @Override
  public void markFixed(Origin deadLetter) {
    operator.markFixed(only(List.of(deadLetter)), REASON);
  }

  @Override
  public void approve(Origin deadLetter, Risk risk) {
    operator.approve(only(List.of(deadLetter)), risk, REASON);
  }

  @Override
  public void discard(Origin deadLetter) {
    operator.discard(only(List.of(deadLetter)), REASON);
  }

  @Override
  public void resolve(Origin deadLetter, String step, boolean happened) {
    long id = only(List.of(deadLetter)).ids().orElseThrow().get(0);
    if (happened) {
      operator.resolveHappened(id, step, null, REASON);
    } else {
      operator.resolveNotHappened(id, step, REASON);
    }
  }

  @Override
  public void redrive(List<Origin> deadLetters, Access instance) {
    operator
        .plan(only(deadLetters), RedriveOptions.defaults().canary(0))
        .id()
        .ifPresent(
            id -> {
              operator.confirm(id, REASON);
              ((Instance) instance).store().upkeep().advanceRedrives(10_000);
            });
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    store.close();
    Servers.dropDatabase(url);
  }

  private Filter only(List<Origin> origins) {
    return Filter.all()
        .ids(
            store.triage().list(Filter.all(), 0, Triage.MAX_PAGE).items().stream()
                .filter(letter -> origins.contains(letter.origin()))
                .map(DeadLetter::id)
                .toList());
  }

  private record Instance(ConsumerStore store) implements Access {
    @Override
    public ConsumerStore.Lookup lookUp(Collection<UUID> inboxHashes, Collection<UUID> keyHashes) {
      return store.lookUp(inboxHashes, keyHashes);
    }

    @Override
    public Result commit(Outcome outcome) {
      return store.commitAlone(outcome);
    }

    @Override
    public List<Result> commitAll(List<Outcome.Done> outcomes) {
      try {
        HandlerTransaction transaction = store.beginBatch(null, Duration.ofMinutes(1));
        try (OpenTransaction unused = transaction.lent()) {
          return transaction.commitAll(outcomes, List.of());
        }
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public long nowMillis() {
      return store.nowMillis();
    }

    @Override
    public Leases leases() {
      return store.leases();
    }

    @Override
    public Journal journal() {
      return store.journal();
    }

    @Override
    public Upkeep.Notices heartbeat() {
      return store.upkeep().heartbeat(null, List.of());
    }

    @Override
    public void leave() {
      store.upkeep().leave();
    }
  }
}
