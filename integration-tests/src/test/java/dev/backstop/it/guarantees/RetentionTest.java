package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.MessageHandler;
import dev.backstop.Ordering;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Pruning goes on beside messages that are not finished, and takes nothing that they need. A
 * payload such as {@code a-p1} has the ordering key {@code a} and the idempotency key {@code p1}.
 */
@Tag("lengthy")
class RetentionTest {
  private static final Duration RETENTION = Duration.ofMillis(500);

  private Rig rig;
  private volatile boolean decodes = true;

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({"KAFKA, a-retried", "SQS_FIFO, a-dead"})
  void theInboxShrinksBesideAWaitingMessageWhichStaysADuplicate(Broker broker, String first) {
    rig = new Rig(broker);
    rig.start(payments());
    rig.send(first, "a-p1");
    Rig.await(() -> assertThat(rig.stored("parked")).contains("a-p1"));
    rig.send("b-p1");
    rig.awaitLedger("b-p1");
    rig.send("c-p2", "d-p3");
    rig.awaitLedger("b-p1", "c-p2", "d-p3");

    Rig.await(() -> assertThat(doneRows()).isEqualTo(1));
    release();

    rig.awaitIdle();
    assertThat(rig.ledger()).contains("b-p1").doesNotContain("a-p1");
  }

  @Test
  void anUndecodedCopyThatWaitsForARetryKeepsItsOriginalsRow() {
    parkUndecodedCopyForTenRetentionsBehind("a-retried");

    release();

    rig.awaitIdle();
    assertThat(rig.ledger()).containsExactly("b-p1", "a-retried");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void anUndecodedCopyThatWaitsForAPersonLetsTheInboxShrinkAndTurnsStale() {
    parkUndecodedCopyForTenRetentionsBehind("a-dead");
    assertThat(doneRows()).isZero();

    release();

    rig.awaitIdle();
    assertThat(rig.ledger()).containsExactly("b-p1");
    rig.start(payments().retention(Duration.ofDays(100)));
    assertThat(rig.store.triage().list(Filter.all(), 0, 2).items())
        .singleElement()
        .satisfies(letter -> assertThat(letter.risks()).containsExactly(Risk.STALE));
  }

  @Test
  void aStepOfARunningMessageOutlastsAShortRetention() {
    rig = new Rig(Broker.SQS_STANDARD);
    Dependency bank = Dependency.builder("bank").timeout(RETENTION).build();
    AtomicInteger charges = new AtomicInteger();
    rig.start(
        rig.consumer(
                (message, ctx) -> {
                  ctx.runAtMostOnce(bank, "charge", key -> charges.incrementAndGet());
                  if (ctx.attempt() == 1) {
                    Rig.await(
                        () ->
                            assertThat(
                                    rig.query(
                                        "select 1 from backstop.step where deadline > now() - interval '500 ms'"))
                                .isEmpty());
                    addExpiredRow();
                    awaitExpiredRowPruned();
                    assertThat(rig.query("select 1 from backstop.reservation")).hasSize(1);
                    throw new TransientException("later");
                  }
                  Rig.BOOKING.handle(message, ctx);
                })
            .handlerTimeout(Rig.PATIENCE)
            .retention(RETENTION));

    rig.send("a-p1");

    rig.awaitIdle();
    assertThat(charges).hasValue(1);
    assertThat(rig.ledger()).containsExactly("a-p1");
    assertThat(rig.meters.get("backstop.failures").tag("kind", "transient").counter().count())
        .isEqualTo(1);
  }

  private void parkUndecodedCopyForTenRetentionsBehind(String first) {
    rig = new Rig(Broker.SQS_FIFO);
    rig.send("b-p1", first);
    try (var unused = rig.start(payments().retention(Duration.ofDays(1)))) {
      rig.awaitAcknowledged();
      decodes = false;
      rig.send("a-p1");
      rig.awaitAcknowledged();
    }
    decodes = true;
    rig.execute("update backstop.inbox set retained_from = now() - interval '252 hours'");
    rig.execute("update backstop.message set stored_at = now() - interval '240 hours'");
    addExpiredRow();
    rig.start(payments().retention(Duration.ofDays(1)));
    awaitExpiredRowPruned();
  }

  private ConsumerBuilder<String> payments() {
    Decoder<String> decoder =
        bytes -> {
          if (!decodes) {
            throw new IllegalArgumentException("cannot read it");
          }
          return Decoder.text().decode(bytes);
        };
    MessageHandler<String> handler =
        (message, ctx) -> {
          if (message.payload().endsWith("dead")) {
            throw new PermanentException("a bug");
          } else if (message.payload().endsWith("retried") && ctx.attempt() == 1) {
            throw new TransientException("later", Duration.ofHours(1));
          }
          Rig.BOOKING.handle(message, ctx);
        };
    return rig.consumer(decoder, handler)
        .idempotencyKey(message -> message.payload().substring(2))
        .conflictDigest(message -> "")
        .ordering(Ordering.KEY_BLOCKING)
        .retention(RETENTION);
  }

  private int doneRows() {
    return rig.query("select 1 from backstop.inbox where outcome = 'done'").size();
  }

  /** Lets the messages go on that wait for a retry or behind a dead letter. */
  private void release() {
    rig.execute(
        "update backstop.message set due_at = now(); update backstop.key set due_at = now() where due_at is not null");
    rig.store.triage().as("on-call").discard(Filter.all(), "never");
  }

  private void addExpiredRow() {
    rig.execute(
        "insert into backstop.inbox (hash, digest, retained_from, consumer_id, outcome) values (gen_random_uuid(), 42, now() - interval '1 year', 1, 'done')");
  }

  private void awaitExpiredRowPruned() {
    Rig.await(
        () -> assertThat(rig.query("select 1 from backstop.inbox where digest = 42")).isEmpty());
  }
}
