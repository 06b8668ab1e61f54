package dev.backstop.it.writes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.PermanentException;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Triage;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A handler's statements run at the default isolation level of the connection, on either path. */
class IsolationTest {
  private static final String DEFAULT = "default_transaction_isolation";
  private static final String SEEN = "create table seen (id text, level text)";
  private static final String LOOK =
      "insert into seen values (?, current_setting('transaction_isolation'))";

  @ParameterizedTest
  @ValueSource(strings = {"read committed", "serializable"})
  void liveAndRedrivenMessagesGetTheDefaultLevelOnBothPaths(String level) throws Exception {
    try (WriteRig rig = new WriteRig(SEEN).defaultTo(DEFAULT, level)) {
      AtomicBoolean broken = new AtomicBoolean(true);
      rig.start(
          (message, ctx) -> {
            if (message.payload().startsWith("dead") && broken.get()) {
              throw new PermanentException("broken");
            } else if (message.payload().endsWith("connection")) {
              ctx.connection();
            }
            ctx.writeOnCommit(LOOK, message.payload());
          });
      rig.deliverAsOneGroup(List.of("a", "b", "connection", "dead connection"));
      rig.deliver(WriteRig.numbers(10).stream().map(n -> "dead " + n).toList());
      broken.set(false);
      redrive(rig);

      assertThat(rig.query("select level from seen")).hasSize(14).containsOnly(level);
    }
  }

  @Test
  void aRedrivenHandlerCommitsThoughItsLeaseWasRenewedAfterItsSnapshot() throws Exception {
    try (WriteRig rig = new WriteRig(SEEN).defaultTo(DEFAULT, "repeatable read")) {
      AtomicBoolean broken = new AtomicBoolean(true);
      rig.start(
          (message, ctx) -> {
            if (broken.get()) {
              throw new PermanentException("broken");
            }
            Connection connection = ctx.connection();
            // What a renewal does, without the wait for one.
            rig.execute("update backstop.key set due_at = due_at + interval '1 second'");
            WriteRig.query(connection, LOOK.replace("?", "'a'"));
          });
      rig.deliver("a");
      broken.set(false);
      redrive(rig);

      assertThat(rig.deadLetters("reason")).isEmpty();
      assertThat(rig.query("select * from seen")).containsExactly("a repeatable read");
    }
  }

  @Test
  void aRedrivenHandlerThatLostItsLeaseAfterItsSnapshotCommitsNothing() throws Exception {
    try (WriteRig rig = new WriteRig(SEEN).defaultTo(DEFAULT, "repeatable read")) {
      AtomicBoolean broken = new AtomicBoolean(true);
      AtomicBoolean first = new AtomicBoolean(true);
      rig.start(
          (message, ctx) -> {
            if (broken.get()) {
              throw new PermanentException("broken");
            }
            ctx.connection();
            ctx.writeOnCommit(LOOK, first.get() ? "without a lease" : "with one");
            if (first.getAndSet(false)) {
              rig.execute("update backstop.key set lease = null, due_at = now()");
            }
          });
      rig.deliver("a");
      broken.set(false);
      redrive(rig);

      assertThat(rig.query("select id from seen")).containsExactly("with one");
    }
  }

  @Test
  void queuedWritesThatLoseARaceAreRepeatedWithoutSpendingAnAttempt() {
    try (WriteRig rig =
        new WriteRig(
            """
            create table t (id text);
            create sequence tries;
            create function race() returns trigger language plpgsql as $$ begin
              if new.id = 'always' or nextval('tries') < 5 then raise serialization_failure; end if;
              return new;
            end $$;
            create trigger race before insert on t for each row execute function race()""")) {
      rig.start((message, ctx) -> ctx.writeOnCommit("insert into t values (?)", message.payload()));
      rig.deliver("at first");
      rig.deliver("always");

      assertThat(rig.query("select id from t")).containsExactly("at first");
      assertThat(rig.dead()).containsExactly("always");
    }
  }

  private static void redrive(WriteRig rig) {
    Triage triage = rig.store().triage();
    Operator operator = triage.as("test");
    operator.markFixed(Filter.all(), "mended");
    long id =
        operator
            .confirm(
                operator.plan(Filter.all(), RedriveOptions.defaults()).id().orElseThrow(), "again")
            .id();
    Rig.await(
        () ->
            assertThat(triage.redrive(id))
                .matches(run -> run.state().ended() && run.inFlight() == 0));
  }
}
