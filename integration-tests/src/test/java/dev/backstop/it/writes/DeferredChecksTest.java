package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.MessageHandler;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a group, what waits for a commit happens at the end of its own message. */
class DeferredChecksTest {
  private static final String JOURNAL =
      """
      create table entry (id text, tx xid8 default pg_current_xact_id());
      create table line (entry text, cents int);
      create function balanced() returns trigger language plpgsql as $$ begin
        if (select coalesce(sum(cents), 0) from line) <> 0 then
          raise 'unbalanced' using errcode = 'check_violation';
        end if;
        return null;
      end $$;
      """;
  private static final String BALANCED =
      """
      create constraint trigger balanced after insert on entry initially deferred
        for each row execute function balanced();
      """;

  /** A payload is the amounts of an entry's lines. */
  private static final MessageHandler<String> POST =
      (message, ctx) -> {
        ctx.writeOnCommit("insert into entry (id) values (?)", message.payload());
        for (String cents : message.payload().split(" ")) {
          ctx.writeOnCommit(
              "insert into line values (?, ?)", message.payload(), Integer.parseInt(cents));
        }
      };

  @Test
  void anUnbalancedEntryIsADeadLetterEvenIfItsNeighbourWouldBalanceIt() throws Exception {
    try (WriteRig rig = new WriteRig(JOURNAL + BALANCED).start(POST)) {
      rig.deliver("100 -1");
      rig.deliverAsOneGroup(List.of("1 -1", "50", "-50", "2 -2"));

      assertThat(rig.dead()).containsExactly("-50", "100 -1", "50");
      assertThat(rig.query("select id from entry order by 1")).containsExactly("1 -1", "2 -2");
    }
  }

  @Test
  void aConstraintThatIsAddedWhileTheConsumerRunsHoldsAtOnce() throws Exception {
    try (WriteRig rig = new WriteRig(JOURNAL).start(POST)) {
      rig.deliverAsOneGroup(List.of("1 -1", "2 -2"));
      rig.execute(BALANCED);
      rig.deliverAsOneGroup(List.of("50", "-50"));

      assertThat(rig.dead()).containsExactly("-50", "50");
    }
  }

  @Test
  void messagesThatNeedTheDeferralStillShareATransaction() throws Exception {
    try (WriteRig rig =
        new WriteRig(
            """
            create table parent (id text primary key, tx xid8 default pg_current_xact_id());
            create table child (id text references parent initially deferred);
            create table pet (id text references parent deferrable)""")) {
      rig.start(
          (message, ctx) -> {
            ctx.writeOnCommit("insert into child values (?)", message.payload());
            ctx.writeOnCommit("insert into parent (id) values (?)", message.payload());
          });
      rig.deliverAsOneGroup(WriteRig.numbers(20));

      assertThat(rig.query("select count(*), count(distinct tx::text) from parent"))
          .containsExactly("20 1");
    }
  }

  @Test
  void plainInsertsShareStatementsThoughTheirTableHasADeferredKey() throws Exception {
    try (WriteRig rig =
        new WriteRig(
            """
            create table parent as select generate_series(0, 99) as id;
            alter table parent add primary key (id);
            create table child (id int references parent initially deferred)""")) {
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit(
                  "insert into child values (?)", Integer.valueOf(message.payload())));
      rig.deliverAsOneGroup(WriteRig.numbers(100));
      assertThat(rig.query("select distinct cmin::text from child")).hasSizeLessThan(25);

      rig.deliverAsOneGroup(WriteRig.numbers(101));
      assertThat(rig.dead()).containsExactly("100");
    }
  }

  /** The constraints' names differ, or clash so that SET CONSTRAINTS cannot tell them apart. */
  @ParameterizedTest
  @ValueSource(strings = {"\"It's\"", "late"})
  void eachMessageStartsWithEveryConstraintAsDeclared(String name) throws Exception {
    try (WriteRig rig =
        new WriteRig(
            """
            create table parent (id text primary key);
            create table child (id text constraint late references parent initially deferred);
            create table pet (id text constraint %s references parent deferrable);
            create procedure relax() language sql as 'set constraints all deferred'"""
                .formatted(name))) {
      rig.start(
          (message, ctx) -> {
            String id = message.payload();
            if (id.contains("relaxed")) {
              ctx.writeOnCommit("call relax()");
            }
            ctx.writeOnCommit("insert into %s values (?)".formatted(id.split(" ")[0]), id);
            ctx.writeOnCommit("insert into parent values (?)", id);
          });
      rig.deliverAsOneGroup(List.of("child 1", "pet relaxed", "pet 2", "child 3"));

      assertThat(rig.dead()).containsExactly("pet 2");
    }
  }

  @Test
  void aDeferredTriggersOwnWritesAreDeferredToo() throws Exception {
    try (WriteRig rig =
        new WriteRig(
            JOURNAL
                + BALANCED
                + """
                create table payment (cents int);
                create function post() returns trigger language plpgsql as $$ begin
                  insert into entry (id) values (new.cents);
                  insert into line values (new.cents, new.cents), (new.cents, -1);
                  return null;
                end $$;
                create constraint trigger post after insert on payment initially deferred
                  for each row execute function post()""")) {
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit("insert into payment values (?::int)", message.payload()));
      rig.deliverAsOneGroup(List.of("1", "100"));

      assertThat(rig.dead()).containsExactly("100");
    }
  }

  @Test
  void aTemporaryTableIsEmptiedBetweenMessages() throws Exception {
    try (WriteRig rig =
        new WriteRig(
            """
            create table paid (id text);
            create function stage(id text) returns void language plpgsql as $$ begin
              create temp table if not exists staged (id text) on commit delete rows;
              insert into staged values (id);
            end $$;
            create procedure pay(id text) language plpgsql as $$ begin
              perform stage(id);
              insert into paid select * from staged;
            end $$""")) {
      rig.start((message, ctx) -> ctx.writeOnCommit("call pay(?)", message.payload()));
      rig.deliverAsOneGroup(WriteRig.numbers(5));

      assertThat(rig.query("select id from paid order by 1")).isEqualTo(WriteRig.numbers(5));
    }
  }
}
