package dev.backstop.it.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.Outbox;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.Verdict;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MissingKeyTest extends EncryptionFixture {
  @Test
  void instanceWithAWrongKeyOrNoneDoesNotStartAndLosesNothing() {
    park(store("a"), "a-1", "a-2");
    makeDue();

    assertThatThrownBy(() -> rig.start(consumer(store("b"), Rig.BOOKING)))
        .isInstanceOf(BackstopException.class)
        .hasMessageContaining("under key a, and the cipher here does not open it");
    assertThatThrownBy(() -> rig.start(consumer(rig.store, Rig.BOOKING)))
        .hasMessageContaining("no cipher is set here");

    rig.start(consumer(store("ba"), Rig.BOOKING));
    rig.awaitLedger("a-1", "a-2");
  }

  @Test
  void cipherThatFailsPausesTheConsumerAndCostsNoAttempt() {
    TestCipher cipher = new TestCipher("a");
    PostgresStore store = store(cipher);
    park(store, "parked-1");
    BackstopConsumer consumer =
        rig.start(
            consumer(
                    store,
                    (message, ctx) -> {
                      try {
                        ctx.publish(receipts, OutgoingMessage.of(message.payload()));
                      } catch (RuntimeException swallowed) {
                        // The message must not commit without what it published.
                      }
                      ctx.writeOnCommit(Rig.BOOK, message.payload());
                    })
                .meterRegistry(rig.meters)
                .retry(Cards.QUICK.maxAttempts(1)));

    cipher.down = true;
    source.handKeyed("live-1");
    Rig.await(() -> assertThat(troubles()).contains("the vault is sealed"));
    makeDue();
    int seen = cipher.refusals.get();
    Rig.await(() -> assertThat(cipher.refusals).hasValueGreaterThan(seen + 1));
    assertThat(consumer.health().ready()).isFalse();
    assertThat(rig.meters.get("backstop.store.up").gauge().value()).isZero();
    assertThat(rig.ledger()).isEmpty();
    assertThat(source.unacknowledged()).isEqualTo(1);

    cipher.down = false;
    rig.awaitLedger("parked-1", "live-1");
    Rig.await(() -> assertThat(sent()).containsExactlyInAnyOrder("parked-1", "live-1"));
  }

  @Test
  void keysOfAnotherEnvironmentPauseARunningConsumerAndEncryptNothing() {
    TestCipher cipher = new TestCipher("a");
    AtomicBoolean swapped = new AtomicBoolean();
    BackstopConsumer consumer =
        rig.start(
            consumer(
                store(cipher),
                (message, ctx) -> {
                  if (!swapped.getAndSet(true)) {
                    cipher.keys = "w";
                  }
                  throw new PermanentException("no");
                }));

    source.handKeyed("swap-1");
    Rig.await(() -> assertThat(troubles()).contains("under key a, and the cipher here does not"));
    assertThat(consumer.health().ready()).isFalse();
    assertThat(rig.stored("dead")).isEmpty();

    cipher.keys = "a";
    Rig.await(() -> assertThat(rig.stored("dead")).hasSize(1));
    Triage triage = store("a").triage();
    long id = triage.list(Filter.all(), 0, 1).items().get(0).id();
    assertThat(triage.payload(id).original()).asString(UTF_8).isEqualTo("swap-1");
  }

  @Test
  void valueFromAnotherMessageDoesNotOpenAndHoldsBackOnlyItsOwnKey() {
    PostgresStore store = store("a");
    park(store, "a-1", "a-2", "b-1");
    rig.execute("create table kept as select id, payload, headers from backstop.message");
    rig.execute(
        "update backstop.message set (payload, headers) = (select payload, headers from backstop.message where key = 'b')"
            + " where id = (select min(id) from backstop.message where key = 'a')");
    makeDue();

    rig.start(consumer(store, Rig.BOOKING).meterRegistry(rig.meters));
    source.handKeyed("c-1");
    rig.awaitLedger("b-1", "c-1");
    Rig.await(
        () ->
            assertThat(troubles()).containsPattern("parked message \\d+ is encrypted under key a"));
    assertThat(slowed("cannot-decrypt")).isOne();
    assertThat(rig.stored("dead")).isEmpty();

    rig.execute(
        "update backstop.message m set payload = k.payload, headers = k.headers from kept k where k.id = m.id");
    makeDue();
    rig.awaitLedger("b-1", "c-1", "a-1", "a-2");
  }

  @Test
  @Tag("lengthy")
  void publishedMessageUnderAMissingKeyKeepsItsPlace() throws SQLException {
    TestCipher cipher = new TestCipher("ab");
    Outbox outbox =
        rig.closing(Outbox.builder("shop").store(store(cipher)).publishesTo(receipts).build())
            .start();
    try (Connection connection = DriverManager.getConnection(rig.url)) {
      connection.setAutoCommit(false);
      for (String payload : List.of(Cards.of("x"), "x-2", "y-1")) {
        cipher.keys = payload.contains(Cards.NUMBER) ? "ba" : "a";
        outbox.publish(
            connection, receipts, OutgoingMessage.of(payload).withKey(Rig.keyOf(payload)));
      }
      connection.commit();
    }

    Rig.await(() -> assertThat(troubles()).contains("is encrypted under key b"));
    Rig.await(() -> assertThat(sent()).containsExactly("y-1"));
    assertThat(Cards.columnsInClear(rig)).isEmpty();
    cipher.keys = "ab";
    Rig.await(() -> assertThat(sent()).containsExactly("y-1", Cards.of("x"), "x-2"));
  }

  @Test
  void encryptionWaitsForAnInstanceWithoutACipher() {
    ManualSource other = new ManualSource();
    BackstopConsumer without = rig.start(consumer(rig.store, Rig.BOOKING).source(other));
    PostgresStore store = store("a");
    rig.start(
        consumer(
                store,
                (message, ctx) -> {
                  throw new PermanentException("no");
                })
            .meterRegistry(rig.meters));

    source.handKeyed("early-1");
    Rig.await(() -> assertThat(rig.stored("dead")).containsExactly("early-1"));
    Rig.await(() -> assertThat(troubles()).contains("stores in clear until instance"));
    assertThat(slowed("not-encrypting")).isOne();
    assertThatThrownBy(() -> store.encryptionAs("on-call").encrypt(rig.name, "now", rows -> {}))
        .hasMessageContaining("has no cipher");

    without.close();
    Rig.await(() -> assertThat(troubles()).doesNotContain("in clear"));
    assertThat(slowed("not-encrypting")).isZero();
    source.handKeyed(Cards.of("late"));
    Rig.await(() -> assertThat(rig.stored("dead")).hasSize(2));
    assertThat(Cards.columnsInClear(rig)).isEmpty();
  }

  @Test
  void withoutTheKeyTriageJudgesAndSaysWhatItCannotShowOrStore() throws IOException {
    PostgresStore withKey = store("a");
    park(withKey, Cards.of("a"));
    Triage triage = rig.store.triage();
    Operator operator = triage.as("on-call");
    ParkedMessage parked = triage.listParked(Filter.all(), 0, 1).items().get(0);
    long id = parked.id();
    String standIn = "(encrypted under key a, and no cipher is set here)";

    assertThat(parked.failure().reason()).isEqualTo(standIn);
    assertThat(triage.showParked(id).orElseThrow().payload().withheld()).isEqualTo(standIn);
    assertThat(operator.giveUp(Filter.all(), "stuck")).isEqualTo(1);
    assertThat(triage.show(id).deadLetter().verdict()).isEqualTo(Verdict.SAFE);
    assertThat(triage.causes(Filter.all()).get(0).exampleReason()).isEqualTo(standIn);
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    withKey.triage().export(Filter.all(), export);
    assertRefused(() -> triage.payload(id));
    assertRefused(() -> triage.export(Filter.all(), OutputStream.nullOutputStream()))
        .hasMessageContaining("message " + id);
    assertRefused(() -> operator.erase(Filter.all().where("card=1"), "asked"))
        .hasMessageContaining("message " + id);
    assertRefused(() -> operator.edit(id, new byte[1], "wrong"));
    operator.discard(Filter.all(), "for now");
    assertRefused(
        () -> operator.importFile(new ByteArrayInputStream(export.toByteArray()), "back"));
    assertRefused(
        () ->
            store("b")
                .triage()
                .as("on-call")
                .importFile(new ByteArrayInputStream(export.toByteArray()), "back"));

    Operator keyed = withKey.triage().as("on-call");
    keyed.importFile(new ByteArrayInputStream(export.toByteArray()), "back");
    keyed.edit(
        triage.list(Filter.all(), 0, 1).items().get(0).id(),
        (Cards.of("a") + "-edited").getBytes(UTF_8),
        "wrong");
    assertThat(Cards.columnsInClear(rig)).isEmpty();
    rig.start(consumer(withKey, Rig.BOOKING));
    rig.redriveAll(Risk.IMPORTED, Risk.OVERTAKEN);
    rig.awaitLedger(Cards.of("a") + "-edited");
  }

  private double slowed(String reason) {
    return rig.meters.get("backstop.slowed").tag("reason", reason).gauge().value();
  }

  private static AbstractThrowableAssert<?, ?> assertRefused(ThrowingCallable call) {
    return assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            TriageException.class,
            e -> assertThat(e.problem()).isEqualTo(TriageException.Problem.REFUSED))
        .hasMessageContaining("encrypted under key a");
  }
}
