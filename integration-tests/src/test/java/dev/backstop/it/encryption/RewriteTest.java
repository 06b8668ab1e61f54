package dev.backstop.it.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Rig;
import dev.backstop.postgres.StoredEncryption;
import dev.backstop.spi.Destination;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Triage;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Encrypting, and decrypting, what is stored already. */
class RewriteTest extends EncryptionFixture {

  @Test
  void whatWasStoredInClearIsEncryptedRotatedAndStillRunsAfterARename() {
    storeEveryKindOfValueInClear();
    List<String> inClear = Cards.columnsInClear(rig);
    assertThat(inClear)
        .containsExactly(
            "applied_edit.payload",
            "message.edited_payload",
            "message.history",
            "message.objection",
            "message.payload",
            "message.readable_view",
            "message.reason",
            "message.stack_trace",
            "outbox.headers",
            "outbox.payload",
            "step.result",
            "timer.headers",
            "timer.payload");

    assertThat(encrypt("a")).isEqualTo(new StoredEncryption.Result(8, 0));
    assertThat(Cards.columnsInClear(rig)).isEmpty();
    assertThat(encrypt("a").rewritten()).isZero();
    assertThat(store("a").encryptionAs("dba").decrypt(rig.name, "undo", rows -> {}).rewritten())
        .isEqualTo(8);
    assertThat(Cards.columnsInClear(rig)).isEqualTo(inClear);
    assertThat(encrypt("c").rewritten()).isEqualTo(8);
    assertThat(encrypt("bc").rewritten()).isEqualTo(8);
    assertThat(rig.store.triage().audit(rig.name, Long.MAX_VALUE, 2).items())
        .extracting(entry -> entry.action().label() + " " + entry.detail())
        .containsExactly("encrypt key=b", "encrypt key=c");

    rig.store.triage().as("dba").rename(rig.name, "renamed", "tidy");
    rig.execute("update backstop.timer set due_at = now()");
    rig.execute("update backstop.outbox set retry_at = null");
    rig.start(
        BackstopConsumer.builder("renamed", Decoder.text())
            .store(store("b"))
            .source(source)
            .idempotencyKey(Message::payload)
            .publishesTo(receipts)
            .handler((message, ctx) -> Cards.pay(message, ctx, receipts)));
    assertThat(rig.redriveAll(Risk.RULE).processed()).isEqualTo(2);
    rig.awaitLedger(Cards.of("good"), Cards.of("bad"), Cards.of("edited"));
    Rig.await(
        () ->
            assertThat(sent())
                .containsExactlyInAnyOrder(
                    Cards.of("good"), Cards.of("good"), Cards.of("bad"), Cards.of("edited")));
  }

  @Test
  void interruptedRunGoesOnWhereItStoppedAndTheOldKeyIsNeededUntilItHasEnded() {
    List<String> payloads = Rig.payloads(10, 45);
    park(store("a"), payloads.toArray(String[]::new));

    assertThatThrownBy(
            () ->
                store("ba")
                    .encryptionAs("dba")
                    .encrypt(
                        rig.name,
                        "rotate",
                        rows -> {
                          throw new IllegalStateException("Ctrl-C");
                        }))
        .hasMessage("Ctrl-C");
    assertThatThrownBy(() -> rig.start(consumer(store("b"), Rig.BOOKING)))
        .hasMessageContaining("under key a");
    assertThat(encrypt("ba").rewritten()).isEqualTo(250);

    makeDue();
    rig.start(consumer(store("b"), Rig.BOOKING));
    rig.awaitLedger(payloads);
  }

  @Test
  @Tag("lengthy")
  void runningConsumerLosesNothingWhileItsKeyRotates() {
    TestCipher cipher = new TestCipher("ab");
    List<String> payloads = Rig.payloads(8, 25);
    rig.start(
        consumer(
                store(cipher),
                (message, ctx) -> {
                  Cards.pay(message, ctx, receipts);
                  if (ctx.attempt() == 1) {
                    throw new TransientException("once");
                  }
                })
            .breakerWindow(0));
    assertThat(store("ba").encryptionAs("dba").obstacle(rig.name))
        .get()
        .asString()
        .contains("under key 'a', and this process under 'b'");
    assertThatThrownBy(() -> store("a").encryptionAs("dba").decrypt(rig.name, "undo", rows -> {}))
        .hasMessageContaining("stop it first");

    source.handKeyed(payloads.toArray(String[]::new));
    Rig.await(() -> assertThat(rig.ledger()).isNotEmpty());
    cipher.keys = "ba";
    StoredEncryption encryption = store("ba").encryptionAs("dba");
    Rig.await(() -> assertThat(encryption.obstacle(rig.name)).isEmpty());
    assertThat(encryption.encrypt(rig.name, "rotate", rows -> {}).rewritten()).isPositive();
    Rig.await(
        () -> assertThat(encryption.encrypt(rig.name, "rotate", rows -> {}).rewritten()).isZero());
    cipher.keys = "b";

    rig.awaitLedger(payloads);
    Rig.await(() -> assertThat(sent()).containsExactlyInAnyOrderElementsOf(payloads));
  }

  @Test
  void payloadAndReasonInClearMayLookLikeCiphertexts() {
    park(store("a"), "real-1");
    byte[] ciphertext =
        HexFormat.of()
            .parseHex(rig.query("select encode(payload, 'hex') from backstop.message").get(0));
    String reason = rig.query("select reason from backstop.message").get(0);
    store("a").encryptionAs("dba").decrypt(rig.name, "undo", rows -> {});
    try (BackstopConsumer unused =
        rig.start(
            consumer(
                rig.store,
                (message, ctx) -> {
                  throw new PermanentException(reason);
                }))) {
      source.handKeyed("fake-1");
      Rig.await(() -> assertThat(rig.stored("dead")).hasSize(1));
    }
    rig.execute(
        "update backstop.message set payload = ? where state = 'dead'", (Object) ciphertext);
    long id = rig.store.triage().list(Filter.all(), 0, 1).items().get(0).id();
    rig.store.triage().as("on-call").edit(id, ciphertext, "the same");

    for (Triage triage : List.of(rig.store.triage(), store("a").triage())) {
      assertThat(triage.payload(id).original()).isEqualTo(ciphertext);
      assertThat(triage.payload(id).edited()).isEqualTo(ciphertext);
      assertThat(triage.show(id).deadLetter().reason()).isEqualTo(reason);
      assertThat(encrypt("a").unreadable()).isZero();
    }
  }

  @Test
  void lostKeyCanBeForgottenAndWhatItEncryptedDoesNotStopARotation() {
    park(store("a"), "a-1");
    assertThatThrownBy(() -> encrypt("b")).hasMessageContaining("under key a");

    rig.store.encryptionAs("dba").forgetKey(rig.name, "lost");
    park(store("b"), "b-1");
    assertThat(encrypt("cb")).isEqualTo(new StoredEncryption.Result(1, 1));

    makeDue();
    try (BackstopConsumer unused = rig.start(consumer(store("c"), Rig.BOOKING))) {
      rig.awaitLedger("b-1");
    }
    rig.start(consumer(store("ca"), Rig.BOOKING));
    rig.awaitLedger("a-1", "b-1");
  }

  private StoredEncryption.Result encrypt(String keys) {
    return store(keys).encryptionAs("dba").encrypt(rig.name, "audit", rows -> {});
  }

  /** Two dead letters, three steps, an applied edit, a message in the outbox and a timer. */
  private void storeEveryKindOfValueInClear() {
    Destination down = Cards.unreachable("receipts");
    try (BackstopConsumer unused =
        rig.start(
            rig.consumer(
                    (message, ctx) -> {
                      Cards.pay(message, ctx, down);
                      if (!message.payload().startsWith("good")) {
                        throw new PermanentException("declined: " + message.payload());
                      }
                    })
                .source(source)
                .publishesTo(down)
                .readableView(text -> "card " + text)
                .replayRule(message -> Optional.of("ask about " + message.payload())))) {
      source.handKeyed(Cards.of("good"), Cards.of("bad"), Cards.of("edited"));
      Rig.await(() -> assertThat(rig.stored("dead")).hasSize(2));
      rig.awaitLedger(Cards.of("good"));
    }
    long id = rig.store.triage().list(Filter.all().key("edited"), 0, 1).items().get(0).id();
    rig.store.triage().as("on-call").edit(id, Cards.of("edited").getBytes(UTF_8), "the same");
    rig.execute(
        "insert into backstop.applied_edit (origin_hash, inbox_hash, consumer_id, payload) select gen_random_uuid(), gen_random_uuid(), consumer_id, edited_payload from backstop.message where id = ?",
        id);
  }
}
