package dev.backstop.benchmarks.chaos;

import static java.util.Objects.requireNonNull;

import dev.backstop.Origin;
import dev.backstop.benchmarks.chaos.Replays.AutomaticTries;
import dev.backstop.benchmarks.chaos.Replays.KeyRow;
import dev.backstop.benchmarks.chaos.Replays.Order;
import dev.backstop.benchmarks.chaos.Replays.Pass;
import dev.backstop.benchmarks.chaos.Replays.Position;
import dev.backstop.benchmarks.chaos.Replays.Reconciled;
import dev.backstop.benchmarks.chaos.Replays.Reprocessed;
import dev.backstop.triage.Standing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What the database holds about one consumer's replays, read with plain SQL. */
record ReplayRecords(Records records) {
  private static final String ITS_OWN = "r." + Records.ITS;

  /** Whether a reprocess goes on, or one that has ended still has messages to run. */
  boolean isReprocessing() throws SQLException {
    return count(
            """
            select count(*) from (
              select consumer_id from backstop.redrive where kind = 'reprocess' and state in ('canary', 'running')
              union all select consumer_id from backstop.message where reprocess_of is not null) r
            where
            """
                + ITS_OWN)
        > 0;
  }

  Set<Long> appliedSince(Instant since) throws SQLException {
    return Set.copyOf(
        records.query(
            "select id from ledger where consumer = ? and at >= '%s'".formatted(since),
            row -> row.getLong(1)));
  }

  List<String> keysAppliedSince(Instant since) throws SQLException {
    return records.query(
        "select distinct key from ledger where consumer = ? and at >= '%s'".formatted(since),
        row -> row.getString(1));
  }

  /** How many replays have started that meet this condition on the table {@code redrive}. */
  long started(String condition) throws SQLException {
    return count(
        "select count(*) from backstop.redrive r where started_at is not null and %s and %s"
            .formatted(condition, ITS_OWN));
  }

  long finishedRehearsals(boolean automatic) throws SQLException {
    return started("kind = 'rehearsal' and state = 'finished' and automatic = " + automatic);
  }

  long finishedReprocesses() throws SQLException {
    return started("kind = 'reprocess' and state = 'finished'");
  }

  /** How many dead letters that needed a later release were applied by an automatic redrive. */
  long healed() throws SQLException {
    return count(
        """
        select count(*) from backstop.redrive r join backstop.redrive_item i on i.redrive_id = r.id
        where r.automatic and r.kind = 'redrive' and i.state = 'processed'
          and i.cause in (select cause from backstop.message where strpos(reason, '%s') > 0) and %s
        """
            .formatted(EventHandler.UNTIL_FIXED, ITS_OWN));
  }

  /** A line for each replay that started, for whoever looks into a failed run. */
  List<String> history() throws SQLException {
    return records.query(
        """
        select concat_ws(' ', id, kind, case when automatic then 'automatic' end, version, state,
                         (started_at at time zone 'UTC')::time(3), (ended_at at time zone 'UTC')::time(3),
                         'total=' || total, 'processed=' || processed, 'failed=' || failed, 'skipped=' || skipped,
                         array(select distinct because from backstop.redrive_item
                               where redrive_id = r.id and state = 'skipped'),
                         stopped_because)
        from backstop.redrive r where started_at is not null and %s order by id
        """
            .formatted(ITS_OWN),
        row -> row.getString(1));
  }

  List<KeyRow> keyRows() throws SQLException {
    return records.query(
        "select key, runs from key_row where consumer = ? order by key",
        row -> new KeyRow(row.getString("key"), longs(row, "runs")));
  }

  List<Pass> passes() throws SQLException {
    return records.query(
        """
        select r.id, r.version, m.payload
        from backstop.redrive r
        join backstop.redrive_item i on i.redrive_id = r.id
        join backstop.message m on m.id = i.message_id
        where r.kind = 'rehearsal' and i.state = 'processed' and
        """
            + ITS_OWN,
        row ->
            new Pass(
                row.getLong("id"),
                Records.eventId(row),
                Release.ofVersion(row.getString("version"))));
  }

  /** A rehearsal counts for all that it planned, and a redrive for those that it ran. */
  List<AutomaticTries> automaticTries() throws SQLException {
    return records.query(
        """
        select i.message_id, r.kind, r.version, array_agg(r.id order by r.id) as ids
        from backstop.redrive r join backstop.redrive_item i on i.redrive_id = r.id
        where r.automatic and not (r.superseded and r.state = 'stopped')
          and (r.kind = 'rehearsal' or i.state in ('processed', 'failed')) and %s
        group by 1, 2, 3
        """
            .formatted(ITS_OWN),
        row ->
            new AutomaticTries(
                row.getLong("message_id"),
                row.getString("kind"),
                row.getString("version"),
                longs(row, "ids")));
  }

  List<Reconciled> reconciliations(long lastId) throws SQLException {
    return records.query(
        """
        select id, state, since,
               array(select concat_ws(' ', topic, partition, end_offset) from backstop.replay_cursor
                     where redrive_id = r.id) as ends,
               array(select name || ' ' || count from backstop.replay_count
                     where redrive_id = r.id and count <> 0) as counts
        from backstop.redrive r where kind = 'reconciliation' and started_at is not null and %s order by id
        """
            .formatted(ITS_OWN),
        row ->
            new Reconciled(
                row.getLong("id"),
                row.getString("state").equals("finished"),
                row.getLong("id") == lastId,
                row.getTimestamp("since").getTime(),
                ends(row),
                counts(row)));
  }

  List<Reprocessed> reprocesses(Map<Long, Order> orders) throws SQLException {
    return records.query(
        """
        select id, state, started_at,
               array(select concat_ws(' ', topic, partition, next_offset) from backstop.replay_cursor
                     where redrive_id = r.id) as ends,
               array(select origin from backstop.redrive_item where redrive_id = r.id and state = 'failed') as failed
        from backstop.redrive r where kind = 'reprocess' and started_at is not null and %s order by started_at
        """
            .formatted(ITS_OWN),
        row ->
            new Reprocessed(
                row.getLong("id"),
                requireNonNull(orders.get(row.getLong("id"))),
                row.getString("state").equals("finished"),
                row.getTimestamp("started_at").getTime(),
                ends(row),
                Records.texts(row, "failed").stream().map(ReplayRecords::position).toList()));
  }

  private long count(String sql) throws SQLException {
    return records.query(sql, row -> row.getLong(1)).get(0);
  }

  private static List<Position> ends(ResultSet row) throws SQLException {
    List<Position> ends = new ArrayList<>();
    for (String end : Records.texts(row, "ends")) {
      String[] fields = end.split(" ", -1);
      ends.add(new Position(fields[0], Integer.parseInt(fields[1]), Long.parseLong(fields[2])));
    }
    return ends;
  }

  private static Map<Standing, Long> counts(ResultSet row) throws SQLException {
    Map<Standing, Long> counts = new EnumMap<>(Standing.class);
    for (String count : Records.texts(row, "counts")) {
      String[] fields = count.split(" ", -1);
      counts.put(Standing.valueOf(fields[0].toUpperCase(Locale.ROOT)), Long.parseLong(fields[1]));
    }
    return counts;
  }

  private static Position position(String text) {
    Origin origin = Origin.parse(text);
    return new Position(
        origin.source(), origin.partition().orElseThrow(), origin.offset().orElseThrow());
  }

  private static List<Long> longs(ResultSet row, String column) throws SQLException {
    return List.of((Long[]) row.getArray(column).getArray());
  }
}
