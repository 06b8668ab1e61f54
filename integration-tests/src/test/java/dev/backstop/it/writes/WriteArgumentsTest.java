package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.backstop.postgres.PostgresStore;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PGobject;

/** What {@code writeOnCommit} makes of its arguments. */
@SuppressWarnings("JavaUtilDate") // applications still pass them
class WriteArgumentsTest {
  @Test
  void anArgumentKeepsTheValueThatItHadWhenItWasQueued() {
    try (WriteRig rig =
        new WriteRig(
            "create table t (at timestamptz, doc jsonb, tags text[], grid int[], total bigint)")) {
      rig.start(
          (message, ctx) -> {
            Timestamp at = new Timestamp(0);
            PGobject doc = new PGobject();
            doc.setType("jsonb");
            String[] tags = new String[1];
            int[][] grid = new int[1][1];
            AtomicLong total = new AtomicLong();
            for (int i = 1; i <= 3; i++) {
              at.setTime(i * 1000L);
              doc.setValue(Integer.toString(i));
              tags[0] = Integer.toString(i);
              grid[0][0] = i;
              total.set(i);
              ctx.writeOnCommit("insert into t values (?, ?, ?, ?, ?)", at, doc, tags, grid, total);
            }
          });
      rig.deliver("a");

      assertThat(
              rig.query(
                  "select extract(epoch from at)::int, doc, tags[1], grid[1][1], total from t order by 1"))
          .containsExactly("1 1 1 1 1", "2 2 2 2 2", "3 3 3 3 3");
    }
  }

  @Test
  void commonTypesThatTheDriverLacksAreConverted() {
    Instant noon = Instant.parse("2026-06-01T12:00:00Z");
    Calendar calendar = Calendar.getInstance();
    calendar.setTime(Date.from(noon));
    try (WriteRig rig =
        new WriteRig(
            """
            create table t (zoned timestamptz, date timestamptz, calendar timestamptz,
                            duration interval, period interval, ids uuid[], amounts numeric[])""")) {
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit(
                  "insert into t values (?, ?, ?, ?, ?, ?, ?)",
                  noon.atZone(ZoneId.of("Asia/Kolkata")),
                  Date.from(noon),
                  calendar,
                  Duration.ofMillis(-90_500),
                  Period.of(1, -2, 3),
                  new UUID[] {new UUID(0, 1), null},
                  new BigDecimal[] {new BigDecimal("1.50")}));
      rig.deliver("a");

      assertThat(rig.deadLetters("reason")).isEmpty();
      assertThat(
              rig.query(
                  """
                  select '2026-06-01 12:00Z' = all (array[zoned, date, calendar]),
                         duration = '-90.5 seconds', period = '10 months 3 days',
                         ids::text, amounts::text from t"""))
          .containsExactly("t t t {00000000-0000-0000-0000-000000000001,NULL} {1.50}");
    }
  }

  @Test
  void anEnumFitsAnEnumColumnAndWhereverTextDoes() {
    try (WriteRig rig =
        new WriteRig(
            """
            create type day as enum ('MONDAY', 'FRIDAY');
            create table t (day day, name text, doc jsonb)""")) {
      rig.store(PostgresStore.builder().url(rig.storeUrl() + "&stringtype=varchar"));
      rig.start(
          (message, ctx) -> {
            DayOfWeek day = DayOfWeek.MONDAY;
            ctx.writeOnCommit(
                "insert into t values (?, ?, jsonb_build_array(?, ? is null))", day, day, day, day);
            ctx.writeOnCommit(
                "update t set day = ? where day in (?) and name = ?", DayOfWeek.FRIDAY, day, day);
          });
      rig.deliver("a");

      assertThat(rig.deadLetters("reason")).isEmpty();
      assertThat(rig.query("select * from t")).containsExactly("FRIDAY MONDAY [\"MONDAY\", false]");
    }
  }

  @Test
  void anyOtherTypeIsADeadLetterAtOnceThatSaysWhatToPass() {
    Map<String, Object> arguments =
        Map.of(
            "json", JsonNodeFactory.instance.objectNode(),
            "list", List.of("a"),
            "objects", new Object[] {"a"},
            "optional", Optional.of("a"));
    try (WriteRig rig = new WriteRig("create table t (n int, value text)")) {
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit("insert into t values (?, ?)", 1, arguments.get(message.payload())),
          consumer -> consumer.retry(WriteRig.attempts(3)));
      rig.deliver(List.copyOf(arguments.keySet()));

      assertThat(rig.deadLetters("kind, attempts")).hasSize(4).containsOnly("permanent 1");
      assertThat(rig.deadLetters("reason"))
          .allMatch(reason -> reason.contains("argument 2"))
          .satisfiesExactly(
              json -> assertThat(json).contains("ObjectNode", "?::jsonb"),
              list -> assertThat(list).contains("String[]"),
              objects -> assertThat(objects).contains("Object[]", "String[]"),
              optional -> assertThat(optional).contains("orElse(null)"));
    }
  }
}
