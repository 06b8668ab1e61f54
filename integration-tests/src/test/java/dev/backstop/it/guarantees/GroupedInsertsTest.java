package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.spi.Claim;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.GroupResult;
import dev.backstop.spi.GroupTry;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Registration;
import dev.backstop.spi.WriteFailedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A group's inserts may share a statement only where no one could tell. */
class GroupedInsertsTest {
  private static final int MESSAGES = 100;
  private static final List<String> COUNTED_UP =
      IntStream.range(0, MESSAGES).mapToObj(Integer::toString).toList();
  private static final String INSERT = "insert into entry (id) values (?)";

  @Test
  void plainInsertsShareStatementsAndKeepTheirOrder() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute("create table entry (n serial, id int, note text)");
      commitGroup(
          rig,
          "INSERT INTO public.\"entry\"(id, note) VALUES (?,?)",
          i -> new Object[] {i, i % 3 == 0 ? null : "x"});

      assertThat(rig.query("select id from entry order by n")).isEqualTo(COUNTED_UP);
      assertThat(rig.query("select id from entry where note is null")).hasSize(34);
      assertThat(rig.query("select distinct cmin::text from entry")).hasSizeLessThan(MESSAGES / 4);
    }
  }

  @Test
  void aTriggerSeesOneNewRowAtATime() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute(
          """
          create table entry (id int);
          create function book() returns trigger language plpgsql as
            'begin insert into ledger (payload) select count(*) - 1 from entry; return null; end';
          create trigger book after insert on entry for each row execute function book()""");
      commitGroup(rig, INSERT, i -> new Object[] {i});

      assertThat(rig.ledger()).isEqualTo(COUNTED_UP);
    }
  }

  @Test
  void aDefaultSeesTheRowsBeforeIt() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute(
          """
          create table entry (id int, seen bigint);
          create function entries() returns bigint stable language sql as 'select count(*) from entry';
          alter table entry alter seen set default entries()""");
      commitGroup(rig, INSERT, i -> new Object[] {i});

      assertThat(rig.query("select seen from entry order by id")).isEqualTo(COUNTED_UP);
    }
  }

  @Test
  void aRowMayNotReferToALaterOne() {
    try (Rig rig = new Rig(Broker.KAFKA)) {
      rig.execute("create table entry (id int primary key, parent int references entry)");

      assertThatThrownBy(
              () ->
                  commitGroup(
                      rig,
                      "insert into entry (id, parent) values (?, ?)",
                      i -> new Object[] {i, 1}))
          .isInstanceOf(WriteFailedException.class);
    }
  }

  private static void commitGroup(Rig rig, String sql, IntFunction<Object[]> args) {
    Duration minute = Duration.ofMinutes(1);
    ConsumerStore store =
        rig.store.register(
            new Registration(
                rig.name,
                "test",
                "",
                Ordering.KEY,
                WhenOvertaken.UNSAFE,
                minute,
                minute,
                1,
                minute,
                minute,
                Set.of(),
                false,
                false,
                Set.of()));
    List<Outcome> group = new ArrayList<>();
    for (int i = 0; i < MESSAGES; i++) {
      group.add(
          new Outcome.Done(
              Claim.byOrigin(new UUID(0, i)), List.of(store.write(sql, args.apply(i))), null));
    }
    // A busy machine may make a try too slow.
    Rig.await(
        () ->
            assertThat(store.commitGroup(group, new GroupTry(null, false)))
                .isInstanceOf(GroupResult.Committed.class));
  }
}
