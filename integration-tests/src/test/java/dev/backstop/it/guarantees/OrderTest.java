package dev.backstop.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G3 and G4. */
class OrderTest {
  @ParameterizedTest
  @EnumSource
  void eachKeyCommitsOnceAndInOrderThroughRetriesAndDuplicates(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      List<String> payloads = Rig.payloads(20, 15);
      rig.send(payloads);
      rig.send(payloads.subList(0, 50));
      rig.start(
          rig.consumer(
              (message, ctx) -> {
                int dice = Math.floorMod(message.payload().hashCode() * 31, 7);
                ctx.writeOnCommit(Rig.BOOK, message.payload());
                if (dice % 2 == 0) {
                  ctx.connection();
                }
                if (dice < 2 && ctx.attempt() <= dice + 1) {
                  throw new TransientException("not yet");
                }
              }));

      rig.awaitIdle();

      rig.awaitLedger(payloads);
      assertThat(rig.counted("retry")).isPositive();
      Rig.await(() -> assertThat(rig.query("select hash from backstop.key")).isEmpty());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void aDeadLetterReleasesItsKeyAndIsOvertaken(Broker broker) {
    try (Rig rig = new Rig(broker)) {
      rig.send("a-1", "a-bad", "a-3", "b-bad");
      rig.start(OrderTest::refuseBad);

      rig.awaitIdle();

      rig.awaitLedger("a-1", "a-3");
      assertThat(
              rig.query(
                  "select convert_from(payload, 'utf8') || ' ' || verdict || ' ' || open_risks::text from backstop.judged_message"))
          .containsExactlyInAnyOrder("a-bad unsafe {overtaken}", "b-bad needs-fix {}");
    }
  }

  private static void refuseBad(Message<String> message, HandlerContext ctx) {
    if (message.payload().endsWith("bad")) {
      throw new PermanentException("bad");
    }
    ctx.writeOnCommit(Rig.BOOK, message.payload());
  }
}
