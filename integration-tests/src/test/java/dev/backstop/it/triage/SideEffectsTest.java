package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static dev.backstop.it.triage.Incident.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.StandIns;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Details;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.SetAside;
import dev.backstop.triage.TriageException.Problem;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Triage of what handlers did outside the database: steps and the outbox. */
class SideEffectsTest {
  private final Incident incident = new Incident();
  private final Rig rig = incident.rig;
  private final Operator operator = incident.operator;
  private final Dependency bank = Dependency.builder("bank").build();
  private final Queue<String> charges = new ConcurrentLinkedQueue<>();
  private volatile boolean answers;

  @AfterEach
  void close() {
    incident.close();
  }

  @Test
  void aStepInDoubtIsRedrivenOnlyOnceResolved() {
    Queue<String> receipts = new ConcurrentLinkedQueue<>();
    incident.fault = (message, ctx) -> receipts.add(charge(message, ctx));
    incident.start();
    incident.fail("a-1", "b-1");
    long happened = incident.letter("a").id();
    long didNot = incident.letter("b").id();
    answers = true;
    assertThat(incident.skips()).isEqualTo(Map.of("in-doubt", 2L));
    assertThat(incident.triage.show(happened).steps())
        .extracting(Details.Step::name, Details.Step::inDoubt)
        .containsExactly(tuple("charge", true));
    rig.execute("update backstop.step set deadline = now() + interval '1 hour'");
    assertFails(
        Problem.REFUSED,
        "under way",
        () -> operator.resolveNotHappened(didNot, "charge", "too soon"));
    rig.execute("update backstop.step set deadline = now()");

    operator.resolveHappened(happened, "charge", "\"from the statement\"", "asked the bank");
    operator.resolveNotHappened(didNot, "charge", "asked the bank");
    assertFails(
        Problem.REFUSED,
        "known to have happened",
        () -> operator.resolveNotHappened(happened, "charge", "x"));
    incident.redrive();

    rig.awaitLedger("a-1", "b-1");
    assertThat(charges).containsExactlyInAnyOrder("a-1", "b-1", "b-1");
    assertThat(receipts).containsExactlyInAnyOrder("from the statement", "receipt for b-1");
  }

  @Test
  void aRedriveWhoseCallsHangStopsAtItsCanary() {
    Dependency slow = Dependency.builder("slow").timeout(Duration.ofMillis(200)).build();
    incident.start();
    incident.fail("a-1", "b-1", "c-1");
    incident.fix();
    incident.fault =
        (message, ctx) -> ctx.runAtMostOnce(slow, "charge", key -> new CountDownLatch(1).await());

    assertThat(Incident.outcome(incident.redrive(RedriveOptions.defaults().canary(1))))
        .isEqualTo("stopped processed=0 failed=1 skipped=0 pending=2");
  }

  @Test
  void anApprovedConflictKeepsItsStepsAfterItsRivalIsPruned() {
    answers = true;
    incident.fault =
        Incident.only(
            "a-2"::equals, (message, ctx) -> Incident.BUG.handle(message, charged(message, ctx)));
    rig.start(incident.consumer().idempotencyKey(message -> "same"));
    rig.send("a-1");
    incident.fail("a-2");
    operator.approve(ALL, Risk.CONFLICT, "another payment");
    incident.redrive();
    rig.execute("delete from backstop.inbox where outcome = 'done'");

    incident.fix();
    incident.fault = this::charge;
    incident.redrive();

    rig.awaitLedger("a-1", "a-2");
    assertThat(charges).containsExactly("a-2");
  }

  @Test
  void stepsTravelWithAnExport() throws IOException {
    incident.fault = (message, ctx) -> Incident.BUG.handle(message, charged(message, ctx));
    incident.start();
    incident.fail("doubt-1");
    answers = true;
    incident.fail("charged-1");
    String file = TransferTest.export(incident.triage);
    rig.execute("truncate backstop.message, backstop.key, backstop.inbox, backstop.step");

    operator.importFile(TransferTest.stream(file), "the database was lost");
    operator.approve(ALL, Risk.IMPORTED, "ours");
    incident.fix();
    incident.fault = this::charge;
    incident.redrive();

    assertThat(rig.ledger()).containsExactly("charged-1");
    assertThat(charges).containsExactly("doubt-1", "charged-1");
    assertThat(incident.skips()).isEqualTo(Map.of("in-doubt", 1L));
  }

  @Test
  void overtakenDeadLettersInDoubtAreNeverDiscardedBySetting() {
    incident.fault =
        (message, ctx) -> {
          switch (message.payload()) {
            case "a-1" -> charge(message, ctx);
            case "b-1" -> Incident.BUG.handle(message, ctx);
            default -> {}
          }
        };
    rig.start(incident.consumer().whenOvertaken(WhenOvertaken.DISCARD));
    incident.fail("a-1", "b-1");
    rig.send("a-2");
    rig.awaitLedger("a-2");
    rig.send("b-2");

    Rig.await(() -> assertThat(rig.stored("dead")).containsExactly("a-1"));
  }

  @Test
  void erasingLeavesNoTraceInAnyTable() {
    answers = true;
    incident.fault = (message, ctx) -> Incident.BUG.handle(message, charged(message, ctx));
    rig.start(incident.consumer().copyDeadLettersTo(destination(() -> Sender.Status.FAILED)));
    incident.fail("private-1", "other-1");
    operator.edit(incident.letter("private").id(), "private-edited".getBytes(UTF_8), "a typo");
    assertThat(tablesHolding("private")).containsExactly("message", "outbox", "step");

    assertThat(operator.erase(ALL.key("private"), "on request")).isEqualTo(1);

    assertThat(tablesHolding("private")).isEmpty();
    assertThat(tablesHolding("other-1")).containsExactly("message", "outbox", "step");
    incident.fix();
    rig.send("private-1");
    rig.awaitIdle();
    assertThat(incident.runs).isEmpty();
  }

  @Test
  void setAsideMessagesAreListedRetriedAndDropped() {
    Destination events = destination(() -> answers ? Sender.Status.SENT : Sender.Status.REFUSED);
    incident.fault =
        (message, ctx) ->
            ctx.publish(events, OutgoingMessage.of("booked").withKey(message.payload()));
    rig.start(incident.consumer().publishesTo(events));
    rig.send("a-1", "b-1");
    Rig.await(() -> assertThat(incident.triage.status().get(0).outboxSetAside()).isEqualTo(2));
    List<SetAside> setAside = incident.triage.setAside(rig.name, 0, 10).items();
    answers = true;

    operator.retrySetAside(setAside.get(0).id(), "raised the topic's limit");
    operator.dropSetAside(setAside.get(1).id(), "nobody reads it");

    Rig.await(() -> assertThat(rig.query("select id from backstop.outbox")).isEmpty());
    assertThat(incident.audit())
        .extracting(AuditEntry::action)
        .containsExactly(Action.OUTBOX_DROP, Action.OUTBOX_RETRY);
  }

  private String charge(Message<String> message, HandlerContext ctx) throws IOException {
    return ctx.callAtMostOnce(
        bank,
        "charge",
        String.class,
        key -> {
          charges.add(message.payload());
          if (!answers) {
            throw new SocketTimeoutException("no answer");
          }
          return "receipt for " + message.payload();
        });
  }

  private HandlerContext charged(Message<String> message, HandlerContext ctx) throws IOException {
    charge(message, ctx);
    return ctx;
  }

  /** Looks in every column of every table, as text and as bytes. */
  private List<String> tablesHolding(String text) {
    String pattern = text + "|" + HexFormat.of().formatHex(text.getBytes(UTF_8));
    return rig
        .query("select tablename from pg_tables where schemaname = 'backstop' order by 1")
        .stream()
        .filter(
            table ->
                !rig.query("select 1 from backstop." + table + " t where t::text ~ ?", pattern)
                    .isEmpty())
        .toList();
  }

  private static Destination destination(Supplier<Sender.Status> status) {
    return StandIns.destination(
        "kafka:events",
        () -> StandIns.answering(message -> new Sender.Receipt(status.get(), "as the test says")));
  }
}
