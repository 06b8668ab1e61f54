package dev.backstop.it.writes;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import org.postgresql.util.PGobject;

/**
 * A schema and the handlers of some messages, all drawn from one seed. A message's effect does not
 * depend on the order of the others, since a split group commits in any order.
 */
final class Scenario {
  static final String TYPES =
      "create schema kept; create type kept.day as enum ('MONDAY', 'TUESDAY', 'WEDNESDAY')";
  static final List<String> TABLES =
      List.of(
          "item", "running", "counter", "watched", "log", "entry", "line", "parent", "child", "pet",
          "seat");

  private static final String ACTOR = "nullif(current_setting('app.actor', true), '')";
  private static final String COMMON =
      """
      drop schema public cascade;
      create schema public;
      create table item (id int, n int check (n >= 0), at timestamptz, doc jsonb, tags text[],
                         bytes bytea, amount numeric, day kept.day, date date, ref uuid);
      create table running (id int, total bigint);
      create table counter (id int primary key, n bigint);
      create table watched (id int);
      create table log (id int, what text);
      create table entry (id int, n int);
      create table line (id int, cents int);
      create table parent (id int, n int, primary key (id, n));
      create table child (id int, n int);
      create table pet (id int, n int);
      create table seat (id int, n int);
      create procedure relax() language sql as 'set constraints all deferred';
      """;

  /** Where a handler's statements go. */
  interface Database {
    Connection connection() throws SQLException;

    void write(boolean preferQueue, String sql, Object... args) throws SQLException;
  }

  private enum Feature {
    ROW_TRIGGER(
        """
        create function on_row() returns trigger language plpgsql as $$ begin
          insert into log select new.id, concat_ws(' ', 'row', count(*), %s) from watched where id = new.id;
          return null;
        end $$;
        create trigger on_row after insert on watched for each row execute function on_row();"""
            .formatted(ACTOR)),
    STATEMENT_TRIGGER(
        """
        create function on_statement() returns trigger language plpgsql as $$ begin
          insert into log select min(id), 'statement of ' || count(*) from added;
          return null;
        end $$;
        create trigger on_statement after insert on watched referencing new table as added
          for each statement execute function on_statement();"""),
    TRIGGER_THAT_SETS(
        """
        create function sets() returns trigger language plpgsql as $$ begin
          perform set_config('app.actor', 'trigger of ' || new.id, new.id % 2 = 0);
          return null;
        end $$;
        create trigger sets after insert on watched for each row execute function sets();"""),
    DEFERRED_TRIGGER(
        """
        create function balanced() returns trigger language plpgsql as $$ begin
          if (select coalesce(sum(cents), 0) from line) <> 0 then raise check_violation; end if;
          insert into log select new.id, concat_ws(' ', 'lines', count(*), %s) from line where id = new.id;
          return null;
        end $$;
        create constraint trigger balanced after insert on entry initially deferred
          for each row execute function balanced();"""
            .formatted(ACTOR)),
    DEFERRED_KEY("alter table child add foreign key (id, n) references parent initially deferred;"),
    DEFERRABLE_KEY("alter table pet add foreign key (id, n) references parent deferrable;"),
    DEFERRED_UNIQUE("alter table seat add unique (id, n) initially deferred;");

    final String sql;

    Feature(String sql) {
      this.sql = sql;
    }
  }

  private enum Step {
    PLAIN_INSERT,
    REUSED_ARGUMENTS,
    RUNNING_TOTAL,
    OTHER_SHAPES,
    SHARED_COUNTER,
    WATCHED_INSERT,
    JOURNAL_ENTRY,
    CHILD_FIRST,
    PET_FIRST,
    SEAT_SWAP,
    SETTING,
    LOOK,
    SAVEPOINT,
    FAILURE
  }

  final long seed;

  private final Set<Feature> features = EnumSet.noneOf(Feature.class);
  private final List<Step> steps;
  private final int messages;
  private final int mostSteps;
  private final double badShare;

  Scenario(long seed) {
    this.seed = seed;
    Random random = new Random(new SplittableRandom(seed).nextLong());
    for (Feature feature : Feature.values()) {
      if (random.nextInt(3) > 0) {
        features.add(feature);
      }
    }
    // Few kinds of step make long runs of one statement, which are sent in other ways.
    List<Step> all = new ArrayList<>(List.of(Step.values()));
    Collections.shuffle(all, random);
    boolean uniform = seed % 3 == 0;
    List<Step> repeatable =
        List.of(Step.PLAIN_INSERT, Step.WATCHED_INSERT, Step.RUNNING_TOTAL, Step.REUSED_ARGUMENTS);
    this.steps =
        uniform
            ? List.of(repeatable.get(random.nextInt(repeatable.size())))
            : all.subList(0, 6 + random.nextInt(all.size() - 5));
    this.messages = uniform ? 70 : 30;
    this.mostSteps = uniform ? 1 : 4;
    this.badShare = random.nextInt(4) == 0 ? 0 : uniform ? 0.01 : 0.2;
  }

  int messages() {
    return messages;
  }

  String schema() {
    return features.stream().map(feature -> feature.sql).reduce(COMMON, String::concat);
  }

  /** Does the same each time that it is called for a message. */
  void handle(int id, Database database) throws SQLException {
    Handler handler = new Handler(id, database);
    for (int left = 1 + handler.random.nextInt(mostSteps); left > 0; left--) {
      handler.step();
    }
  }

  /** Plain JDBC, with the conversions that an application would make for the driver. */
  static void execute(Connection connection, String sql, Object... args) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < args.length; i++) {
        if (args[i] instanceof Enum<?> constant) {
          statement.setObject(i + 1, constant.name(), Types.OTHER);
        } else {
          statement.setObject(
              i + 1, args[i] instanceof Instant at ? at.atOffset(ZoneOffset.UTC) : args[i]);
        }
      }
      statement.execute();
    }
  }

  @Override
  public String toString() {
    return "Schema: %s%nSteps: %s".formatted(features, steps);
  }

  private final class Handler {
    private static final String ITEM = "insert into item values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

    final SplittableRandom random;
    private final int id;
    private final Database database;
    private int serial;

    Handler(int id, Database database) {
      this.random = new SplittableRandom(seed * 1_000 + id);
      this.id = id;
      this.database = database;
    }

    void step() throws SQLException {
      boolean bad = random.nextDouble() < badShare;
      int n = ++serial;
      switch (steps.get(random.nextInt(steps.size()))) {
        case PLAIN_INSERT ->
            write(
                ITEM,
                id,
                bad ? -1 : n,
                orNull(Instant.ofEpochMilli(random.nextInt())),
                null,
                orNull(new String[] {"a,b", null, "\"'\\"}),
                orNull(new byte[] {0, (byte) n}),
                orNull(BigDecimal.valueOf(random.nextLong(), 2)),
                orNull(DayOfWeek.of(1 + n % 3)),
                orNull(LocalDate.ofEpochDay(random.nextInt(30_000))),
                orNull(new UUID(id, n)));
        case REUSED_ARGUMENTS -> reuseArguments();
        case RUNNING_TOTAL -> {
          for (int i = 0; i < 9; i++) {
            write(
                "insert into running values (?, (select count(*) from running where id = ?))",
                id,
                id);
          }
        }
        case OTHER_SHAPES -> {
          write("insert into item (id, n) values (?, ?), (?, 7) returning id; -- ? two", id, n, id);
          write("/* ; */ UPDATE item set n = n + 1, tags = '{;?}' where id = ?", id);
          write(
              "with gone as (delete from item where id = ? and n = 8 returning *) insert into log select id, $x$gone?$x$ from gone",
              id);
          write("select count(*) from item where id = ? and doc ?? 'a'", id);
        }
        case SHARED_COUNTER ->
            write(
                "insert into counter values (0, ?) on conflict (id) do update set n = counter.n + excluded.n",
                id);
        case WATCHED_INSERT -> {
          write("insert into watched values (?)", id);
          write("insert into watched values (?)", id);
        }
        case JOURNAL_ENTRY -> {
          // Two unbalanced neighbours add up to nothing.
          int error = !bad ? 0 : id % 2 == 0 ? 1 : -1;
          write("insert into entry values (?, ?)", id, n);
          write("insert into line values (?, ?)", id, 100);
          write("insert into line values (?, ?)", id, -100 + error);
        }
        case CHILD_FIRST -> {
          write("insert into child values (?, ?)", id, n);
          write("insert into parent values (?, ?)", id, bad ? -n : n);
        }
        case PET_FIRST -> {
          if (!bad) {
            write("call relax()");
          }
          write("insert into pet values (?, ?)", id, n);
          write("insert into parent values (?, ?)", id, n);
        }
        case SEAT_SWAP -> {
          write("insert into seat values (?, ?), (?, ?)", id, n, id, n);
          if (!bad) {
            write(
                "delete from seat where ctid = (select max(ctid) from seat where id = ? and n = ?)",
                id,
                n);
          }
        }
        case SETTING ->
            write(
                List.of(
                        "select set_config('app.actor', 'message ' || ?, %s)",
                        "select ?, set_config('timezone', 'Asia/Tokyo', %s)",
                        "select ?, set_config('search_path', 'kept, public', %s)")
                    .get(random.nextInt(3))
                    .formatted(random.nextBoolean()),
                id);
        case LOOK ->
            write(
                "insert into log values (?, concat_ws(' ', %s, current_setting('timezone'), current_schema, current_setting('transaction_isolation')))"
                    .formatted(ACTOR),
                id);
        case SAVEPOINT -> savepoint("mark" + n);
        case FAILURE -> {
          if (bad && random.nextBoolean()) {
            throw new IllegalStateException("the handler gives up");
          }
          write("select 1 / ?", bad ? 0 : 1);
        }
      }
    }

    private void reuseArguments() throws SQLException {
      Timestamp at = new Timestamp(0);
      PGobject doc = new PGobject();
      doc.setType("jsonb");
      String[] tags = new String[1];
      byte[] bytes = new byte[1];
      for (int i = 0; i < 3; i++) {
        at.setTime(random.nextInt());
        doc.setValue("{\"a\": %d}".formatted(i));
        tags[0] = "tag " + i;
        bytes[0] = (byte) i;
        write(ITEM, id, i, at, doc, tags, bytes, null, null, null, null);
      }
    }

    private void savepoint(String name) throws SQLException {
      Connection connection = database.connection();
      write("insert into log values (?, ?)", id, "before " + name);
      Savepoint savepoint = random.nextBoolean() ? connection.setSavepoint() : null;
      if (savepoint == null) {
        execute(connection, "savepoint " + name);
      }
      step();
      if (random.nextBoolean()) {
        try {
          execute(connection, "select 1 / ?", random.nextInt(2));
        } catch (SQLException e) {
          // What the savepoint is for.
        }
        if (savepoint == null) {
          execute(connection, "rollback to savepoint " + name);
        } else {
          connection.rollback(savepoint);
        }
      }
    }

    private void write(String sql, Object... args) throws SQLException {
      database.write(random.nextBoolean(), sql, args);
    }

    private Object orNull(Object value) {
      return random.nextInt(5) == 0 ? null : value;
    }
  }
}
