package dev.backstop.it.triage;

import static dev.backstop.it.triage.Incident.ALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.spi.Destination;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An erasure reaches what a message has left outside its own row. */
class ErasureTest {
  private final Incident incident = new Incident();
  private final Rig rig = incident.rig;

  @AfterEach
  void close() {
    incident.close();
  }

  @Test
  void theUnsentCopyOfAnEarlierDeathUnderAnotherIdentityGoesToo() {
    AtomicBoolean decodes = new AtomicBoolean();
    Decoder<String> decoder =
        bytes -> {
          if (!decodes.get()) {
            throw new PermanentException("unknown format");
          }
          return new String(bytes, UTF_8);
        };
    // Another instance's lease on the relay keeps the copies in the outbox.
    Destination copies =
        KafkaDestination.builder()
            .bootstrapServers(Servers.bootstrapServers())
            .topic(Servers.createTopic(1))
            .build();
    rig.execute(
        "insert into backstop.relay values (1, ?, gen_random_uuid(), now() + interval '1 hour')",
        copies.name());
    rig.start(
        rig.consumer(decoder, Incident.BUG)
            .idempotencyKey(Message::payload)
            .copyDeadLettersTo(copies));
    incident.fail("a-1");
    decodes.set(true);
    incident.operator.markFixed(ALL, "it decodes");
    incident.redrive();
    assertThat(rig.query("select distinct inbox_hash from backstop.outbox")).hasSize(2);

    incident.operator.erase(ALL, "asked to");

    assertThat(rig.query("select id from backstop.outbox")).isEmpty();
  }

  @Test
  void theAuditTrailLosesStepNamesAndPayloadHashesButKeepsItsEntries() {
    Dependency bank = Dependency.builder("bank").build();
    incident.fault =
        (message, ctx) ->
            ctx.callAtMostOnce(
                bank,
                "charge card-of-" + message.payload(),
                String.class,
                key -> {
                  throw new SocketTimeoutException("no answer");
                });
    incident.start();
    incident.fail("kim-1", "lee-1");
    for (String name : List.of("kim", "lee")) {
      long id = incident.letter(name).id();
      Rig.await(
          () ->
              assertThatCode(
                      () ->
                          incident.operator.resolveNotHappened(
                              id, "charge card-of-" + name + "-1", "asked"))
                  .doesNotThrowAnyException());
    }
    long kim = incident.letter("kim").id();
    incident.operator.edit(kim, "kim-2".getBytes(UTF_8), "a typo");
    assertThat(incident.triage.editsOf(kim)).hasSize(1);

    incident.operator.erase(ALL.key("kim"), "asked to");

    assertThat(incident.audit().toString()).doesNotContain("kim").contains("card-of-lee");
    assertThat(incident.triage.auditOf(kim))
        .extracting(AuditEntry::action)
        .containsExactly(Action.ERASE, Action.EDIT, Action.RESOLVE);
    assertThat(incident.triage.editsOf(kim)).isEmpty();
  }
}
