package dev.backstop.hosts.upgrade;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The database, seen with plain SQL. */
final class Tables implements AutoCloseable {
  private final String url;
  private final Connection connection;

  Tables(String url) throws SQLException {
    this.url = url;
    connection = DriverManager.getConnection(url);
    execute(
        """
        create table applied (
          place    bigint generated always as identity,
          at       timestamptz not null default clock_timestamp(),
          id       bigint not null,
          consumer text not null,
          account  text not null,
          release  text not null
        );
        create index on applied (at);
        create table fixed as select 0::bigint as below""");
  }

  /**
   * Adds rows of messages that were done in the last 13 days. Their hashes are spread evenly, as
   * real ones are, but arrive in order, which is much quicker.
   */
  void fillInbox(long rows) throws SQLException {
    execute(
        """
        insert into backstop.inbox (hash, digest, retained_from, consumer_id, outcome)
        select (lpad(to_hex(n * ((1::bigint << 60) / %1$d)), 15, '0') || substr(md5(n::text), 1, 17))::uuid,
               hashint8extended(n, 0), now() - interval '13 days' * (1 - n::float8 / %1$d),
               (array(select id from backstop.consumer))[1 + n %% %2$d], 'done'
        from generate_series(0::bigint, %1$d - 1) n"""
            .formatted(rows, Lane.values().length));
    execute("analyze backstop.inbox");
  }

  /** Holds the locks of a backup on two of the tables, until it is closed. */
  Connection beginBackup() throws SQLException {
    Connection backup = DriverManager.getConnection(url);
    backup.setAutoCommit(false);
    try (Statement statement = backup.createStatement()) {
      statement.execute("lock table backstop.inbox, backstop.message in access share mode");
    }
    return backup;
  }

  /** Whether a transaction has asked for the inbox as only a migration does. */
  boolean migrationWaits() throws SQLException {
    return count(
            """
            select count(*) from pg_locks
            where relation = 'backstop.inbox'::regclass and mode = 'AccessExclusiveLock' and not granted""")
        > 0;
  }

  /** The files of the inbox and of its indexes. A rewrite changes them. */
  List<String> inboxFiles() throws SQLException {
    return column(
        """
        select relname || ' in ' || relfilenode from pg_class
        where oid = 'backstop.inbox'::regclass
           or oid in (select indexrelid from pg_index where indrelid = 'backstop.inbox'::regclass)
        order by 1""");
  }

  /** The longest time since then in which some consumer applied nothing. */
  Duration longestPause(String since) throws SQLException {
    return Duration.ofMillis(
        count(
            """
            select (1000 * extract(epoch from max(pause)))::bigint
            from (select at, at - lag(at) over (partition by consumer order by at) as pause from applied) pauses
            where at > ?::timestamptz""",
            since));
  }

  /** Whether the release has applied that many messages of each lane since then. */
  boolean hasApplied(Release release, int messages, String since) throws SQLException {
    return column(
                "select consumer from applied where release = ? and at > ?::timestamptz group by 1 having count(*) >= ?",
                release.version(),
                since,
                messages)
            .size()
        == Lane.values().length;
  }

  /** How many consumers have a stored message that meets the condition. */
  long consumersWith(String condition) throws SQLException {
    return count("select count(distinct consumer_id) from backstop.message where " + condition);
  }

  /** Zero until the first instance has made the schema. */
  long instancesStartedSince(String since) throws SQLException {
    return count("select count(to_regclass('backstop.instance'))") == 0
        ? 0
        : count("select count(*) from backstop.instance where started_at > ?::timestamptz", since);
  }

  String now() throws SQLException {
    return column("select clock_timestamp()").get(0);
  }

  long count(String query, Object... arguments) throws SQLException {
    return Long.parseLong(column(query, arguments).get(0));
  }

  List<String> column(String query, Object... arguments) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
    }
  }

  /** Gives how many rows it changed. */
  long execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
