package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.it.support.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Slow writes hold up few other messages, and little of them is run twice. */
@Tag("lengthy")
class SlowWritesTest {
  /** A step is 20 ms of work. The sequence counts those that are rolled back too. */
  private static final String SCHEMA =
      """
      create table ledger (payload text, steps int);
      create table audited (payload text);
      create table released ();
      create sequence steps;
      create function step() returns void language sql as
        $$ select nextval('steps'), pg_sleep(0.02) $$;
      create function book(payload text) returns void language plpgsql as $$
      declare steps int = 0;
      begin
        while payload like 'slow%' and not exists (select from released) loop
          perform step();
          steps = steps + 1;
        end loop;
        insert into ledger values (payload, steps);
      end $$;
      create function audit() returns trigger language plpgsql as
        $$ begin perform step(); return new; end $$;
      create trigger audit before insert on audited for each row execute function audit();
      """;

  private static final int STEPS_A_SECOND = 50;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theOtherMessagesCommitWhileSlowStatementsRunAndThenThoseDo(int slow) {
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      // The function must see its release.
      rig.defaultTo("default_transaction_isolation", "read committed");
      rig.start((message, ctx) -> ctx.writeOnCommit("select book(?)", message.payload()));
      List<String> payloads = new ArrayList<>(WriteRig.numbers(150));
      for (int i = 1; i <= slow; i++) {
        payloads.add(40 * i, "slow" + i);
      }

      rig.hand(payloads);

      Rig.await(() -> assertThat(rig.query("select from ledger")).hasSize(150));
      assertThat(rig.consumer().health().detail()).contains("slow");
      rig.execute("insert into released default values");
      rig.awaitIdle();
      assertThat(rig.query("select payload from ledger"))
          .containsExactlyInAnyOrderElementsOf(payloads);
      assertThat(number(rig, "select last_value - (select sum(steps) from ledger) from steps"))
          .as("steps that were rolled back")
          .isLessThan(slow * 3 * STEPS_A_SECOND);
    }
  }

  @Test
  void aBacklogBehindASlowTriggerLetsOtherStatementsPass() {
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      rig.start(
          (message, ctx) ->
              ctx.writeOnCommit(
                  message.payload().equals("quick")
                      ? "insert into ledger select ?, count(*) from audited"
                      : "insert into audited values (?)",
                  message.payload()));
      List<String> payloads = new ArrayList<>(WriteRig.numbers(180));
      payloads.add("quick");

      rig.deliver(payloads);

      assertThat(number(rig, "select count(*) from audited")).isEqualTo(180);
      assertThat(number(rig, "select steps from ledger"))
          .as("slow rows ahead of the quick one")
          .isLessThan(2 * STEPS_A_SECOND);
      assertThat(number(rig, "select last_value from steps")).isLessThan(180 + 2 * STEPS_A_SECOND);
    }
  }

  @Test
  void aFunctionThatCatchesACancellationIsNotGivenOneToSwallow() {
    try (WriteRig rig =
        new WriteRig(
            SCHEMA
                + """
                create function careful() returns void language plpgsql as $$ begin
                  perform pg_sleep(1);
                  insert into ledger values ('booked');
                exception when query_canceled then
                  insert into ledger values ('cancelled');
                end $$""")) {
      rig.start((message, ctx) -> ctx.writeOnCommit("select careful()"));

      rig.deliver("one");

      assertThat(rig.query("select payload from ledger")).containsExactly("booked");
    }
  }

  @Test
  void writesThatOutlastTheHandlerTimeoutFailTheirOwnMessageOnly() {
    try (WriteRig rig = new WriteRig(SCHEMA)) {
      rig.start(
          (message, ctx) -> {
            for (int i = 0; i < 200; i++) {
              ctx.writeOnCommit("select book(?)", message.payload());
            }
          },
          consumer -> consumer.handlerTimeout(Duration.ofSeconds(2)));

      rig.deliver("before", "slow-secret", "after");

      assertThat(rig.query("select distinct payload from ledger"))
          .containsExactlyInAnyOrder("before", "after");
      assertThat(rig.deadLetters("kind")).containsExactly("transient");
      assertThat(rig.deadLetters("reason || stack_trace").get(0)).doesNotContain("secret");
    }
  }

  private static int number(WriteRig rig, String sql) {
    return Integer.parseInt(rig.query(sql).get(0));
  }
}
