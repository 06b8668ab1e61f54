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
import dev.backstop.spi.Replays;
import dev.backstop.spi.Result;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The real store, with time moved on by ageing its rows. */
final class PostgresSharedStore implements SharedStore, AutoCloseable {
  private static final String TICK =
      """
      update backstop.message set due_at = due_at - interval '1 minute', waiting_since = waiting_since - interval '1 minute',
        deferred_until = deferred_until - interval '1 minute';
      update backstop.message set failed_at = failed_at - interval '1 minute', history = jsonb_set(history, '{-1,failedAt}',
        to_jsonb((history -> -1 ->> 'failedAt')::timestamptz - interval '1 minute'))
      where failed_at is not null and history <> '[]';
      update backstop.redrive set ended_at = ended_at - interval '1 minute';
      update backstop.consumer set intake_held_until = intake_held_until - interval '1 minute';
      update backstop.key set due_at = due_at - interval '1 minute';
      update backstop.step set deadline = deadline - interval '1 minute', look_up_at = null;
      update backstop.instance set steady_since = steady_since - interval '1 minute',
        seen_at = case when name = any (?) then now() else seen_at - interval '1 minute' end""";
  private static final String ROWS =
      """
      select origin, state = 'dead', kind, attempts, strikes, state = 'dead' and needs_fix,
             case when state = 'dead' then open_risks else '{}' end, reprocess_of is not null
      from backstop.judged_message order by id
      """;
  // As triage does it, which would wait for an instance to find the range.
  private static final String ORDER =
      """
      insert into backstop.redrive (consumer_id, kind, version, since, key, repairs, publishes, state, cautions,
                                    operator, filter, reason, canary, started_at, next_feed_at, moved_at)
      select id, ?, ?, ?, ?, ?, ?, 'running', '{}', 'simulation', '', 'as it says', 0, now(), now(), now()
      from backstop.consumer returning id
      """;
  private static final String CURSOR =
      "insert into backstop.replay_cursor values (?, ?, ?, ?, ?) returning 1";
  private static final String NEWEST =
      """
      select min(version) from backstop.instance
      where version = backstop.newest_version(consumer_id) and seen_at > now() - interval '15 seconds'
      """;
  private static final String REPORT =
      "select state, version, superseded, processed, failed, skipped from backstop.redrive where id = ?";

  // Replays compare times by the millisecond, so no row may finish that close to a minute's start.
  private static final String START_MINUTE =
      "select clock_timestamp(), pg_sleep(0.001) from pg_sleep(0.002)";

  private static final String REASON = "as the simulation says";

  private final String url = Servers.createDatabase();
  private final PostgresStore store = PostgresStore.open(url);
  private final Operator operator = store.triage().as("simulation");
  private final Connection connection;

  /** When each minute began, by the database's clock. Inbox rows are not aged. */
  private final List<OffsetDateTime> minutes =
      new ArrayList<>(List.of(OffsetDateTime.now(ZoneOffset.UTC)));

  private interface Reader<R> {
    R read(ResultSet row) throws SQLException;
  }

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
      minutes.add(query(START_MINUTE, row -> row.getObject(1, OffsetDateTime.class)));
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
                risks,
                row.getBoolean(8)));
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
              instance.advance();
            });
  }

  @Override
  public long order(RangeOrder order) {
    long id =
        query(
            ORDER,
            row -> row.getLong(1),
            order.kind().label(),
            order.version(),
            minutes.get((int) order.sinceMinute()),
            order.keyBytes(),
            order.repairs(),
            order.publishes());
    for (Replays.Cursor cursor : order.cursors()) {
      query(
          CURSOR,
          row -> true,
          id,
          cursor.partition().topic(),
          cursor.partition().number(),
          cursor.position(),
          cursor.end());
    }
    return id;
  }

  @Override
  public long rehearse(List<Origin> deadLetters) {
    return operator
        .rehearse(only(deadLetters), Long.MAX_VALUE, REASON)
        .orElseThrow()
        .progress()
        .id();
  }

  @Override
  public Optional<String> newestVersion() {
    return Optional.ofNullable(query(NEWEST, row -> row.getString(1)));
  }

  @Override
  public Report report(long replayId) {
    return query(
        REPORT,
        row ->
            new Report(
                Redrive.State.valueOf(row.getString(1).toUpperCase(Locale.ROOT)),
                row.getString(2),
                row.getBoolean(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6)),
        replayId);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    store.close();
    Servers.dropDatabase(url);
  }

  private <R> R query(String sql, Reader<R> reader, Object... parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return reader.read(row);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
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
    public Replays replays() {
      return store.replays();
    }

    @Override
    public void advance() {
      store.upkeep().advanceRedrives(10_000);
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
