package dev.backstop.it.replay;

import static dev.backstop.it.support.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.effects.Sink;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Verdict;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A rehearsal shows what a redrive would do, and does none of it. */
class RehearsalTest extends ReplayFixture {
  private final Dependency bank = Dependency.builder("bank").tries(1).build();

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_STANDARD"})
  void itReportsEachResultAndChangesNothingButTheNeedForAFix(Broker broker) {
    on(broker);
    Sink sink = rig.closing(Sink.on(broker));
    rig.execute(
        "create table account (name text primary key, entries int); insert into account values ('all', 0)");
    kill("a-1", "b-1", "c-fails", "d-calls", "e-swallows", "f-steps");
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  String payload = message.payload();
                  run(ctx, "update account set entries = entries + 1");
                  ctx.writeOnCommit(Rig.BOOK, payload);
                  ctx.publish(sink.destination, OutgoingMessage.of(payload).withKey("k"));
                  switch (payload.substring(2)) {
                    case "fails" -> throw new IllegalStateException("still broken");
                    case "calls" -> ctx.run(bank, "pay", key -> receiver.post(payload, key));
                    case "swallows" -> ctx.tryRun(bank, "pay", key -> receiver.post(payload, key));
                    case "steps" ->
                        ctx.runAtMostOnce(bank, "pay", key -> receiver.post(payload, key));
                    default -> {}
                  }
                })
            .version("2")
            .rehearsable()
            .publishesTo(sink.destination));
    List<String> before = rig.deadLetters();

    Rehearsal rehearsal = rehearse();

    assertThat(
            List.of(
                rehearsal.passed(),
                rehearsal.failed(),
                rehearsal.inconclusive(),
                rehearsal.fixed()))
        .containsExactly(2L, 1L, 3L, 2L);
    assertThat(rehearsal.progress().version()).isEqualTo("2");
    assertThat(rehearsal.writes())
        .containsExactly(
            new Rehearsal.TableWrites("account", 0, 2, 0),
            new Rehearsal.TableWrites("ledger", 2, 0, 0));
    assertThat(rehearsal.published()).containsExactly(Map.entry(sink.destination.name(), 2L));
    assertThat(rehearsal.failures())
        .singleElement()
        .satisfies(group -> assertThat(group.summary()).contains("IllegalStateException"));
    assertThat(rehearsal.inconclusives())
        .extracting(Rehearsal.Group::summary, Rehearsal.Group::count)
        .containsExactly(
            tuple("it calls bank, which is not readOnly", 2L),
            tuple("it comes to an at-most-once step at bank that has not been taken", 1L));
    assertThat(rig.ledger()).isEmpty();
    assertThat(rig.query("select entries from account")).containsExactly("0");
    assertThat(rig.query("select 1 from backstop.outbox union all select 1 from backstop.step"))
        .isEmpty();
    assertThat(sink.read()).isEmpty();
    assertThat(receiver.requests).isEmpty();
    assertThat(rig.deadLetters()).isEqualTo(before);
    assertThat(verdicts().entrySet())
        .filteredOn(each -> each.getValue() == Verdict.SAFE)
        .extracting(Map.Entry::getKey)
        .containsExactly("a-1", "b-1");
    assertThat(audit()).containsExactly("on-call rehearse 6", "backstop mark-fixed 2");
    assertThat(triage.redrives(null, 10)).isEmpty();
  }

  @Test
  void aKeysDeadLettersSeeEachOthersWritesPastOneThatFailsADeferredConstraint() {
    on(Broker.KAFKA);
    rig.execute(
        "create table parent (id text primary key); create table child (parent text references parent deferrable initially deferred)");
    kill("a-parent", "a-orphan", "a-child", "a-both", "b-child");
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  switch (message.payload().substring(2)) {
                    case "parent" -> ctx.writeOnCommit("insert into parent values ('a')");
                    case "child" -> ctx.writeOnCommit("insert into child values ('a')");
                    case "orphan" -> ctx.writeOnCommit("insert into child values ('nobody')");
                    default -> {
                      run(
                          ctx,
                          "insert into child values ('later')"); // legal only while the check is
                      // deferred
                      run(ctx, "insert into parent values ('later')");
                    }
                  }
                })
            .rehearsable());

    Rehearsal rehearsal = rehearse();

    assertThat(verdicts())
        .isEqualTo(
            Map.of(
                "a-parent",
                Verdict.SAFE,
                "a-orphan",
                Verdict.NEEDS_FIX,
                "a-child",
                Verdict.SAFE,
                "a-both",
                Verdict.SAFE,
                "b-child",
                Verdict.NEEDS_FIX));
    assertThat(rehearsal.failures()).extracting(Rehearsal.Group::count).containsExactly(2L);
    assertThat(rehearsal.failures().get(0).summary()).contains("23503");
    assertThat(rehearsal.writes())
        .containsExactly(
            new Rehearsal.TableWrites("child", 2, 0, 0),
            new Rehearsal.TableWrites("parent", 2, 0, 0));
  }

  @Test
  void recordedStepsGiveTheirResultsReadOnlyCallsAreMadeAndNoRiskIsCleared() {
    on(Broker.KAFKA);
    Dependency rates = Dependency.builder("rates").readOnly().tries(1).breaker(2, 2).build();
    AtomicBoolean fixed = new AtomicBoolean();
    List<String> receipts = new CopyOnWriteArrayList<>();
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  String payload = message.payload();
                  String receipt =
                      ctx.callAtMostOnce(
                          bank, "pay", String.class, key -> receiver.post(payload, key));
                  if (!fixed.get() && !payload.endsWith("later")) {
                    throw new PermanentException("the bug");
                  } else if (fixed.get()) {
                    receipts.add(
                        receipt
                            + ctx.call(
                                rates,
                                "rate",
                                key -> {
                                  if (payload.endsWith("unlucky")) {
                                    throw new TransientException("no rate");
                                  }
                                  return " at par";
                                }));
                  }
                })
            .rehearsable());
    rig.send("x-unlucky", "y-unlucky", "z-unlucky");
    awaitDeadLetters(3);
    rig.send("a-1", "a-later");
    await(() -> assertThat(verdicts()).containsEntry("a-1", Verdict.UNSAFE));
    fixed.set(true);

    Rehearsal rehearsal = rehearse();

    assertThat(receipts)
        .as("three failures have not opened the breaker")
        .containsExactly("receipt for a-1 at par");
    assertThat(receiver.requests).hasSize(5);
    assertThat(List.of(rehearsal.passed(), rehearsal.failed())).containsExactly(1L, 3L);
    assertThat(verdicts()).containsEntry("a-1", Verdict.UNSAFE);
  }

  @Test
  void onlyTheNewestVersionRehearsesAndABatchHandlerGetsListsOfOne() {
    on(Broker.SQS_FIFO);
    kill("a-1", "a-2", "b-1");
    rig.start(rig.consumer(BROKEN).version("1").rehearsable());
    List<Integer> sizes = new CopyOnWriteArrayList<>();
    rig.start(
        rig.batches(10, Duration.ZERO, (messages, ctx) -> sizes.add(messages.size()))
            .version("2")
            .rehearsable());

    assertThat(rehearse().passed()).isEqualTo(3);
    assertThat(sizes).containsExactly(1, 1, 1);
  }

  @Test
  void aTemporaryTableThatOnlyACommitWouldDropMakesNoFalseFailure() {
    on(Broker.SQS_FIFO);
    kill("a-1", "a-2");
    rig.start(
        rig.consumer(
                (message, ctx) -> run(ctx, "create temporary table work (n int) on commit drop"))
            .rehearsable());

    Rehearsal rehearsal = rehearse();

    assertThat(List.of(rehearsal.passed(), rehearsal.failed(), rehearsal.inconclusive()))
        .containsExactly(1L, 0L, 1L);
  }

  @Test
  void aHandlerThatHangsFailsItsOwnMessageAndKeepsNoLock() {
    on(Broker.SQS_FIFO);
    kill("a-1", "a-hangs", "a-3");
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  run(ctx, "lock table ledger");
                  run(ctx, Rig.BOOK, message.payload());
                  if (message.payload().endsWith("hangs")) {
                    new CountDownLatch(1).await();
                  }
                })
            .rehearsable()
            .handlerTimeout(Duration.ofSeconds(2)));

    Rehearsal rehearsal = rehearse();

    assertThat(rehearsal.passed()).isEqualTo(2);
    assertThat(rehearsal.failures())
        .singleElement()
        .satisfies(group -> assertThat(group.summary()).contains("TimeoutException"));
    assertThat(rig.ledger()).isEmpty();
  }

  @Test
  void itLetsGoOfARowThatALiveMessageWaitsFor() throws InterruptedException {
    on(Broker.KAFKA);
    rig.execute("create table total (n int); insert into total values (0)");
    kill("a-1", "a-2");
    CountDownLatch locked = new CountDownLatch(1);
    List<Integer> seen = new CopyOnWriteArrayList<>();
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  try (Statement statement = ctx.connection().createStatement();
                      ResultSet total =
                          statement.executeQuery(
                              "update total set n = n + "
                                  + (message.payload().equals("live-1") ? 100 : 1)
                                  + " returning n")) {
                    total.next();
                    seen.add(total.getInt(1));
                  }
                  if (message.payload().equals("a-1") && locked.getCount() > 0) {
                    locked.countDown();
                    await(
                        () ->
                            assertThat(
                                    rig.query(
                                        "select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock' and query_start < now() - interval '60 ms'"))
                                .isNotEmpty());
                  }
                })
            .rehearsable());

    long id = orderRehearsal();
    await(locked);
    rig.send("live-1");

    assertThat(awaitEnd(id).processed()).isEqualTo(2);
    await(() -> assertThat(rig.query("select n from total")).containsExactly("100"));
    assertThat(seen).as("the second ran without the first one's write").doesNotContain(2);
  }

  @Test
  void itIsRefusedWithoutALiveInstanceOrItsConsent() {
    on(Broker.SQS_STANDARD);
    kill("a-1");
    assertRefused(this::orderRehearsal, "has no live instance");
    rig.start(Rig.BOOKING);
    assertRefused(this::orderRehearsal, "is not rehearsable");
    assertThat(triage.possibleReplays(rig.name)).containsExactly(Redrive.Kind.REDRIVE);
    assertRefused(
        () -> operator.reconcile(ReconcileRequest.of(rig.name, began), "audit"), "needs Kafka");
    assertRefused(() -> reprocess(ReprocessRequest.of(rig.name, began)), "needs Kafka");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> rig.consumer(Rig.BOOKING).reprocessable().build())
        .withMessageContaining("needs Kafka");
  }

  @Test
  @Tag("lengthy")
  void tenThousandLeaveNothingBehindThoughTheirInstanceIsKilled() throws Exception {
    on(Broker.KAFKA);
    rig.execute("create table account (name text primary key, entries int)");
    kill(Rig.payloads(500, 20));
    Process doomed = Doomed.start(rig, "rehearse", receiver);
    try {
      await(() -> assertThat(triage.possibleReplays(rig.name)).contains(Redrive.Kind.REHEARSAL));
      long id = orderRehearsal();
      await(() -> assertThat(triage.redrive(id).processed()).isGreaterThan(1000));
      doomed.destroyForcibly().waitFor();
      assertThat(triage.redrive(id).state()).isEqualTo(Redrive.State.RUNNING);
      rig.start(Doomed.rehearsing(rig.withoutHandler(Decoder.text()), receiver.uri));

      Rehearsal rehearsal = triage.rehearsal(awaitEnd(id).id());

      assertThat(List.of(rehearsal.passed(), rehearsal.failed(), rehearsal.inconclusive()))
          .containsExactly(9500L, 0L, 500L);
      assertThat(rehearsal.writes()).contains(new Rehearsal.TableWrites("ledger", 9500, 0, 0));
      assertThat(rehearsal.published()).containsValue(9500L);
      assertThat(
              rig.query(
                  "select 1 from ledger union all select 1 from account union all select 1 from backstop.outbox"))
          .isEmpty();
      assertThat(receiver.requests).isEmpty();
    } finally {
      doomed.destroyForcibly();
    }
  }
}
