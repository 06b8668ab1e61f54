package dev.backstop.it.replay;

import static dev.backstop.it.support.Rig.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.HandlerContext;
import dev.backstop.MessageHandler;
import dev.backstop.PermanentException;
import dev.backstop.it.effects.Endpoint;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.Verdict;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;

/** A rig, a receiver and an operator for each test. */
abstract class ReplayFixture {
  static final MessageHandler<String> BROKEN =
      (message, ctx) -> {
        throw new PermanentException("the bug");
      };

  final Instant began = Instant.now();
  Rig rig;
  Endpoint receiver;
  Triage triage;
  Operator operator;

  void on(Broker broker) {
    on(new Rig(broker));
  }

  void on(Rig made) {
    rig = made;
    receiver = rig.closing(new Endpoint());
    triage = rig.store.triage();
    operator = triage.as("on-call");
  }

  @AfterEach
  void closeRig() {
    if (rig != null) {
      rig.close();
    }
  }

  /** Has version 1 make dead letters of these, and stop. */
  void kill(String... payloads) {
    kill(List.of(payloads));
  }

  void kill(List<String> payloads) {
    try (BackstopConsumer unused = rig.start(rig.consumer(BROKEN).version("1"))) {
      rig.send(payloads);
      awaitDeadLetters(payloads.size());
      rig.awaitAcknowledged();
    }
  }

  void awaitDeadLetters(long count) {
    await(() -> assertThat(triage.tally(Filter.all()).verdicts().total()).isEqualTo(count));
  }

  Rehearsal rehearse() {
    return triage.rehearsal(awaitEnd(orderRehearsal()).id());
  }

  long orderRehearsal() {
    return operator
        .rehearse(Filter.all(), Long.MAX_VALUE, "is it fixed?")
        .orElseThrow()
        .progress()
        .id();
  }

  Reconciliation reconcile(ReconcileRequest request) {
    Redrive ended = awaitEnd(operator.reconcile(request, "audit").progress().id());
    assertThat(ended.state()).isEqualTo(Redrive.State.FINISHED);
    return triage.reconciliation(ended.id());
  }

  long orderReprocess(ReprocessRequest request, RedriveOptions options) {
    return operator
        .confirm(operator.planReprocess(request, options).id(), "the tax was wrong")
        .id();
  }

  Redrive reprocess(ReprocessRequest request) {
    return awaitEnd(orderReprocess(request, RedriveOptions.defaults()));
  }

  Redrive awaitEnd(long id) {
    await(
        () ->
            assertThat(triage.redrive(id))
                .matches(run -> run.state().ended() && run.inFlight() == 0));
    return triage.redrive(id);
  }

  List<String> unprocessed(long id) {
    return triage.unprocessed(id, 0, 100).items().stream()
        .map(each -> each.result().label() + ": " + each.reason())
        .toList();
  }

  /** The audit trail, the oldest first, as {@code operator action count}. */
  List<String> audit() {
    return rig.query(
        "select concat_ws(' ', operator, action, count) from backstop.audit order by id");
  }

  Map<String, Verdict> verdicts() {
    Map<String, Verdict> verdicts = new TreeMap<>();
    triage.forEach(
        Filter.all(),
        letter ->
            verdicts.put(
                rig.query(
                        "select encode(payload, 'escape') from backstop.message where id = ?",
                        letter.id())
                    .get(0),
                letter.verdict()));
    return verdicts;
  }

  void assertRefused(Runnable order, String words) {
    List<String> before =
        rig.query(
            "select (select count(*) from backstop.redrive) || ' ' || count(*) from backstop.audit");
    assertThatThrownBy(order::run).isInstanceOf(TriageException.class).hasMessageContaining(words);
    assertThat(
            rig.query(
                "select (select count(*) from backstop.redrive) || ' ' || count(*) from backstop.audit"))
        .isEqualTo(before);
  }

  static void run(HandlerContext ctx, String sql, Object... args) throws SQLException {
    try (PreparedStatement statement = ctx.connection().prepareStatement(sql)) {
      for (int i = 0; i < args.length; i++) {
        statement.setObject(i + 1, args[i]);
      }
      statement.execute();
    }
  }

  void sendAt(Instant time, String payload) {
    Channel.send(
        List.of(
            new ProducerRecord<>(
                rig.channel.address,
                0,
                time.toEpochMilli(),
                Rig.keyOf(payload).getBytes(UTF_8),
                payload.getBytes(UTF_8))));
  }
}
