package dev.backstop.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.FailureKind;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What the database holds about one consumer, read with plain SQL. */
record Records(String url, String consumer) {
  static final String ITS = "consumer_id = (select id from backstop.consumer where name = ?)";

  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** The ledger has no unique constraint, so nothing but the runtime keeps a duplicate out. */
  static void createLedger(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          create table ledger (
            position bigint generated always as identity, at timestamptz default clock_timestamp(),
            consumer text, id bigint, key text, refund boolean, run bigint, receipt text, member text,
            release text);
          create table key_row (consumer text, key text, runs bigint[], primary key (consumer, key));
          create table balance (consumer text, account int, cents bigint, primary key (consumer, account));
          create table on_connection (consumer text, key text, xact bigint default txid_current());
          create table outside_key (consumer text, key text);
          create table outside (
            id bigint generated always as identity, consumer text, key text, run bigint, not_before bigint)
          """);
    }
  }

  /** Lets the members' outside transactions begin. */
  void addOutsideKeys() throws SQLException {
    query(
        "insert into outside_key select ?, unnest('{%s}'::text[]) returning key"
            .formatted(String.join(",", OutsideWriter.KEYS)),
        row -> row.getString(1));
  }

  /** Waits for the outside transactions that are open, and lets no other begin. */
  void deleteOutsideKeys() throws SQLException {
    query("delete from outside_key where consumer = ? returning key", row -> row.getString(1));
  }

  List<Publication> outside() throws SQLException {
    return query(
        "select id, run, key, not_before from outside where consumer = ? order by id",
        row ->
            new Publication(
                row.getLong("id"),
                row.getLong("run"),
                row.getString("key"),
                row.getLong("not_before")));
  }

  /**
   * How many messages are parked, timers or in the outbox, and how many replays go on. A dead
   * letter counts until it is stale or has another risk, since autoRedrive may still take it.
   */
  long unfinished() throws SQLException {
    return query(
            """
            select count(*) from (
              select consumer_id from backstop.message where state = 'parked'
              union all select consumer_id from backstop.redrive where state in ('canary', 'running')
              union all select consumer_id from backstop.judged_message where state = 'dead' and open_risks = '{}'
              union all select consumer_id from backstop.timer
              union all select consumer_id from backstop.outbox where set_aside_at is null) waiting
            where
            """
                + ITS,
            row -> row.getLong(1))
        .get(0);
  }

  /**
   * How many transactions committed in which several runs of a {@link SharingHandler} used the
   * connection, and which meet this condition on their rows of {@code on_connection}.
   */
  long sharedTransactions(String condition) throws SQLException {
    return query(
            """
            select count(*) from (
              select from on_connection where consumer = ? group by xact having count(*) > 1 and %s) shared
            """
                .formatted(condition),
            row -> row.getLong(1))
        .get(0);
  }

  /** How many messages the redrives have applied. */
  long redriven() throws SQLException {
    return query(
            "select sum(processed) from backstop.redrive where kind = 'redrive' and " + ITS,
            row -> row.getLong(1))
        .get(0);
  }

  /** The events of the dead letters that have a step in doubt. */
  List<Long> inDoubt() throws SQLException {
    return query(
        "select payload from backstop.judged_message where state = 'dead' and 'in-doubt' = any (open_risks) and "
            + ITS,
        Records::eventId);
  }

  List<Evidence.Row> ledger() throws SQLException {
    return query(
        "select id, key, refund, run, receipt, member, release, at from ledger where consumer = ? order by position",
        row ->
            new Evidence.Row(
                row.getLong("id"),
                row.getString("key"),
                row.getBoolean("refund"),
                row.getLong("run"),
                row.getString("receipt"),
                row.getString("member"),
                Release.valueOf(row.getString("release")),
                row.getTimestamp("at").getTime()));
  }

  List<Evidence.Balance> balances() throws SQLException {
    return query(
        "select account, cents from balance where consumer = ? order by account",
        row -> new Evidence.Balance(row.getInt("account"), row.getLong("cents")));
  }

  List<Evidence.Sighting> sightings(Duration replayWindow) throws SQLException {
    return query(
        """
        select payload, open_risks,
               case when history @> '[{"kind": "in-doubt"}]' then 'in-doubt' else kind end as kind,
               array_remove(array[
                 case when overtaken then 'overtaken' end,
                 case when stored_at < now() - interval '%s' then 'stale' end], null) as due_risks
        from backstop.judged_message where state = 'dead' and %s
        """
            .formatted(replayWindow, ITS),
        row ->
            new Evidence.Sighting(
                eventId(row),
                row.getString("kind"),
                texts(row, "due_risks"),
                texts(row, "open_risks")));
  }

  /** Also tries to redrive those in doubt, as a person would who has not resolved them. */
  List<Evidence.Dead> deadLetters() throws SQLException {
    try (PostgresStore store = PostgresStore.open(url)) {
      Operator operator = store.triage().as("chaos");
      Filter inDoubt = Filter.all().consumer(consumer).kind(FailureKind.IN_DOUBT);
      // Nearly all are overtaken and stale too, which would hide a redrive that ignores the doubt.
      operator.approve(inDoubt, Risk.STALE, "only the doubt is to stand in the way");
      operator.approve(inDoubt, Risk.OVERTAKEN, "only the doubt is to stand in the way");
      operator.markFixed(inDoubt, "only the doubt is to stand in the way");
      return query(
          """
          select id, payload, attempts, reason,
                 -- A redrive that meets an outage and then skips the message leaves that as its last failure.
                 case when history -> 0 ->> 'kind' = 'permanent' then 'permanent' else kind end as kind,
                 exists (select from backstop.step s where s.inbox_hash = m.inbox_hash and s.state = 'intent') as open,
                 (select coalesce(convert_from(result, 'UTF8')::jsonb #>> '{}', '') from backstop.step s
                  where s.inbox_hash = m.inbox_hash and s.state = 'happened') as receipt
          from backstop.message m where state = 'dead' and
          """
              + ITS,
          row ->
              new Evidence.Dead(
                  eventId(row),
                  row.getString("kind"),
                  row.getInt("attempts"),
                  row.getString("reason"),
                  row.getBoolean("open"),
                  row.getString("receipt"),
                  row.getString("kind").equals(Checker.IN_DOUBT)
                      && operator
                              .plan(inDoubt.id(row.getLong("id")), RedriveOptions.defaults())
                              .selected()
                          > 0));
    }
  }

  static long eventId(ResultSet row) throws SQLException {
    return Event.parse(new String(row.getBytes("payload"), UTF_8)).id();
  }

  static List<String> texts(ResultSet row, String column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }

  /** The statement's one parameter is the consumer's name. */
  <T> List<T> query(String sql, Reader<T> reader) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, consumer);
      try (ResultSet rows = statement.executeQuery()) {
        List<T> results = new ArrayList<>();
        while (rows.next()) {
          results.add(reader.read(rows));
        }
        return results;
      }
    }
  }
}
