package dev.backstop.it.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The frequent statements read a few rows of large tables, whatever those held when they were last
 * analyzed and the plans were cached. The statements come from the store's resources.
 */
class QueryPlansTest {
  private static final int ROWS = 5_000;
  private static final int MAX_ROWS_READ = 200;
  private static final int MAX_BLOCKS_READ = 400;
  private static final String MANY_KEYS = "i / 4";
  private static final String ONE_KEY = "0";

  /** A statement's name, and any arguments that differ from the usual. */
  private static final List<String> CALLS =
      List.of(
          "inbox.look_up",
          "inbox.claim",
          "inbox.revive",
          "inbox.rivals",
          "inbox.prune",
          "keys.lock",
          "keys.leases",
          "keys.delete_empty",
          "keys.free",
          "keys.lock_due",
          "keys.lease",
          "keys.renew",
          "keys.next_due",
          "messages.retry",
          "messages.dead_letter",
          "messages.dead_letters_among",
          "messages.delete_settled",
          "messages.overtake",
          "messages.overtake_by_calls",
          "messages.read",
          "messages.watch",
          "messages.mark_started",
          "messages.strike",
          "messages.retract",
          "holds.first_dead_letters redriveIds='{1}'::int8[]",
          "holds.items_of_held_keys redrive=1::int8",
          "holds.release redriveIds='{1}'::int8[]",
          "journal.steps",
          "journal.prune",
          "outbox.next",
          "outbox.sent",
          "outbox.backlog destination='later'::text",
          "outbox.destinations",
          "timers.move_due",
          "timers.move_due destination='later'::text",
          "redrive_engine.park_items",
          "redrive_engine.blocked",
          "changes.find",
          "changes.discard",
          "inbox.lock",
          "inbox.discard",
          "dead_letters.list",
          "dead_letters.show",
          "dead_letters.is_parked",
          "transfer.export",
          "payloads.parts",
          "payloads.read",
          "find.by_inbox_hash hash=md5('last')::uuid",
          "find.by_origin origin='nowhere'::text",
          "find.limits",
          "parked.list maxHeld=10::int",
          "parked.under_lease",
          "parked.identities",
          "parked.page index='consumer'::text ids=null::int8[] kind=null::text cause=null::text",
          "parked.page index='key'::text ids=null::int8[] kind=null::text cause=null::text key='last'::bytea",
          "parked.page index='id'::text kind=null::text cause=null::text",
          "filtered.page index='consumer'::text ids=null::int8[] kind=null::text cause=null::text",
          "filtered.page index='cause'::text ids=null::int8[] kind=null::text",
          "filtered.page index='key'::text ids=null::int8[] kind=null::text key='last'::bytea",
          "filtered.page index='id'::text kind=null::text");

  /**
   * They point at the key that is stored last, which has one dead letter and one parked message.
   */
  private static final String USUAL_ARGUMENTS =
      """
      hashes=array[md5('last')]::uuid[] inboxHashes=array[md5('last')]::uuid[]
      keyHashes=array[md5('last')]::uuid[] tokens=array[md5('last')]::uuid[]
      keyHash=md5('last')::uuid originHash=md5('last')::uuid inboxHash=md5('last')::uuid
      token=md5('last')::uuid id=1000001::int8 ids='{1000001,1000002}'::int8[]
      readThrough=null::unknown sentAt='{0,0}'::int8[] digests='{0}'::int8[] dead='{f}'::bool[]
      consumer=1::int redrive=null::int8 redrives='{0,0}'::int[] destination='out'::text
      batch=10::int keys=10::int perKey=10::int messages=10::int limit=10::int bytes=100000::int8
      after=0::int8 lease=1000::int8 from=null::timestamptz vacuumBlocked=false::bool
      attempt=1000::int8 retention=1000::int8 blocking=true::bool attempts=1::int
      kind='transient'::text cause='last'::text summary=''::text reason=''::text shortReason=''::text
      stackTrace=''::text instance=''::text version=''::text objection=null::text risks='{}'::text[]
      key=null::bytea verdict=null::text since=null::timestamptz until=null::timestamptz
      action=null::text risk=null::text contentDigests='{0}'::int8[] sources='{}'::text[]
      readableView=null::text state='dead'::text
      owned=array[md5('last')]::uuid[] takenByEdit='{}'::uuid[] rivals='{}'::uuid[]
      rivalHash=null::uuid effectsHash=null::uuid calls='{}'::text[] beganCall=false::bool origins=array[md5('last')]::uuid[]
      """;

  private static final Pattern TOKEN = Pattern.compile("--.*|'[^']*'|::|:(\\w+)");
  private static final Pattern PLAN = Pattern.compile("-- plan: (\\w+)");

  private final String url = Servers.createDatabase();
  private final List<Prepared> prepared = new ArrayList<>();
  private Connection connection;

  private record Prepared(String call, String planning, String execute) {}

  private record Reads(long rows, long blocks, String plan) {}

  @BeforeEach
  void prepare() throws SQLException, IOException {
    PostgresStore.open(url).close();
    connection = DriverManager.getConnection(url);
    for (String table : query("select tablename from pg_tables where schemaname = 'backstop'")) {
      query("alter table backstop." + table + " set (autovacuum_enabled = false)");
    }
    query(
        """
        insert into backstop.consumer (name, ordering, when_overtaken, retention, replay_window, max_redrives)
        values ('c', 'key-blocking', 'unsafe', '1 day', '1 day', 3)""");
    for (String call : CALLS) {
      prepared.add(prepare(call));
    }
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
    Servers.dropDatabase(url);
  }

  @Test
  void onTablesThatWereEmptyWhenAnalyzed() throws SQLException {
    analyzeAndCachePlans();
    fill("dead", MANY_KEYS);
    fill("parked", MANY_KEYS);

    assertFewReads();
  }

  @Test
  void onLargeTables() throws SQLException {
    fill("dead", MANY_KEYS);
    fill("parked", MANY_KEYS);
    analyzeAndCachePlans();

    assertFewReads();
  }

  @Test
  void afterAFloodOfParkedMessages() throws SQLException {
    fill("dead", MANY_KEYS);
    analyzeAndCachePlans();
    fill("parked", MANY_KEYS);

    assertFewReads();
  }

  @Test
  void afterAFloodOfDeadLetters() throws SQLException {
    fill("parked", MANY_KEYS);
    analyzeAndCachePlans();
    fill("dead", MANY_KEYS);

    assertFewReads();
  }

  @Test
  void whenOneKeyHadEveryMessage() throws SQLException {
    fill("dead", ONE_KEY);
    fill("parked", ONE_KEY);
    analyzeAndCachePlans();

    assertFewReads();
  }

  private void analyzeAndCachePlans() throws SQLException {
    query(
        "vacuum analyze backstop.message, backstop.key, backstop.inbox, backstop.step, backstop.outbox, backstop.timer");
    for (Prepared statement : prepared) {
      measure(statement);
    }
  }

  private void assertFewReads() throws SQLException {
    query(
        """
        insert into backstop.key (hash, consumer_id) values (md5('last')::uuid, 1);
        insert into backstop.message
          (id, consumer_id, state, origin_hash, key_hash, origin, key, headers, timestamp, cause, failed_at)
        overriding system value
        values (1000001, 1, 'dead', md5('last dead')::uuid, md5('last')::uuid, '', 'last', '', 0, 'last', now()),
               (1000002, 1, 'parked', md5('last')::uuid, md5('last')::uuid, '', 'last', '', 0, null, null)""");
    SoftAssertions softly = new SoftAssertions();
    for (Prepared statement : prepared) {
      Reads reads = measure(statement);
      softly
          .assertThat(reads.rows() <= MAX_ROWS_READ && reads.blocks() <= MAX_BLOCKS_READ)
          .as("%s reads few rows: %s", statement.call(), reads)
          .isTrue();
    }
    softly.assertAll();
  }

  /** Adds messages in this state, and as many rows to each other table that grows. */
  private void fill(String state, String key) throws SQLException {
    query(
        """
        create temp table item as
        select md5('%1$s' || i)::uuid as hash, md5('%1$s key' || %2$s)::uuid as key_hash, i
        from generate_series(1, %3$d) i;
        insert into backstop.message
          (consumer_id, state, origin_hash, key_hash, inbox_hash, origin, key, headers, timestamp, cause, failed_at)
        select 1, '%1$s', hash, key_hash, hash, '', uuid_send(key_hash), '', 0, 'usual',
               case '%1$s' when 'dead' then now() end
        from item;
        insert into backstop.key (hash, consumer_id, due_at) select distinct key_hash, 1, now() from item;
        insert into backstop.inbox (hash, digest, consumer_id, outcome, retained_from)
        select hash, 0, 1, 'done', now() - interval '1 day' from item;
        insert into backstop.step
          (inbox_hash, name, consumer_id, state, nonce, origin_hash, instance, deadline, retained_from)
        select hash, 'charge', 1, 'happened', hash, hash, '', now(), now() - interval '1 day' from item;
        insert into backstop.outbox (consumer_id, destination, inbox_hash, is_copy, message_id, key_digest, headers)
        select 1, 'out', hash, true, hash, i, '' from item;
        insert into backstop.timer (consumer_id, destination, due_at, inbox_hash, message_id, key_digest, headers)
        select 1, destination, now() + wait, hash, hash, i, ''
        from item, (values ('out', interval '-1 hour'), ('later', interval '1 day')) timers (destination, wait);
        drop table item"""
            .formatted(state, key, ROWS));
  }

  /** Runs the statement under its planner settings, and rolls it back. */
  private Reads measure(Prepared statement) throws SQLException {
    query("begin");
    query(statement.planning());
    long rows = counter("pg_stat_get_xact_tuples_returned");
    long blocks = counter("pg_stat_get_xact_blocks_fetched");
    List<String> plan = query("explain (analyze, costs off, timing off) " + statement.execute());
    Reads reads =
        new Reads(
            counter("pg_stat_get_xact_tuples_returned") - rows,
            counter("pg_stat_get_xact_blocks_fetched") - blocks,
            String.join("\n", plan));
    query("rollback");
    return reads;
  }

  private long counter(String function) throws SQLException {
    String sum = "select sum(%s(oid)) from pg_class where relnamespace = 'backstop'::regnamespace";
    return Long.parseLong(query(sum.formatted(function)).get(0));
  }

  private Prepared prepare(String call) throws SQLException, IOException {
    Map<String, String> arguments = new HashMap<>();
    Stream.of((USUAL_ARGUMENTS + call).split("\\s+"))
        .map(word -> word.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> arguments.put(pair[0], pair[1]));
    String source = source(call.split(" ", 2)[0]);
    List<String> values = new ArrayList<>();
    String sql =
        TOKEN
            .matcher(source)
            .replaceAll(
                token -> {
                  String name = token.group(1);
                  if (name == null) {
                    return "$0";
                  }
                  values.add(requireNonNull(arguments.get(name), call + " needs a :" + name));
                  return "\\$" + values.size();
                });
    String types =
        values.stream()
            .map(value -> value.substring(value.lastIndexOf(':') + 1))
            .collect(Collectors.joining(", "));
    String name = "call_" + prepared.size();
    query("prepare " + name + " (" + types + ") as " + sql);
    Matcher plan = PLAN.matcher(source);
    String planning = plan.find() ? plan.group(1) : "lookup";
    return new Prepared(
        call,
        source("planning." + (planning.equals("any") ? "usual" : planning)),
        "execute " + name + " (" + String.join(", ", values).replace("::unknown", "") + ")");
  }

  private static String source(String name) throws IOException {
    String resource = name.substring(0, name.indexOf('.')) + ".sql";
    try (InputStream in = PostgresStore.class.getResourceAsStream(resource)) {
      String text = new String(in.readAllBytes(), UTF_8).replace("{schema}", "backstop");
      return text.split("-- name: " + Pattern.quote(name) + "\n", 2)[1].split("-- name: ", 2)[0];
    }
  }

  private List<String> query(String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          lines.add(rows.getString(1));
        }
      }
    }
    return lines;
  }
}
