package dev.backstop.it.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.StandIns;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;

/** A consumer that puts a card number everywhere that it can, and the search for that number. */
final class Cards {
  static final String NUMBER = "4111111111111111";
  static final RetryPolicy QUICK =
      RetryPolicy.exponential(Duration.ofMillis(20), Duration.ofMillis(50)).maxAttempts(3);

  private static final Dependency PSP =
      Dependency.builder("psp").timeout(Duration.ofSeconds(20)).build();

  private Cards() {}

  /** A message of this ordering key. */
  static String of(String key) {
    return key + "-" + NUMBER;
  }

  /** Takes a step, publishes a message and a timer, and books what the step gave. */
  static void pay(Message<String> message, HandlerContext ctx, Destination receipts) {
    String charged = ctx.callAtMostOnce(PSP, "charge", String.class, key -> message.payload());
    OutgoingMessage receipt =
        OutgoingMessage.of(message.payload())
            .withKey(Rig.keyOf(message.payload()))
            .withHeader("card", NUMBER);
    ctx.publish(receipts, receipt);
    ctx.publish(receipts, receipt.notBefore(Instant.now().plus(Duration.ofHours(1))));
    ctx.writeOnCommit(Rig.BOOK, charged);
  }

  /** A destination that fails every send, so that its messages stay in the outbox. */
  static Destination unreachable(String name) {
    return StandIns.destination(
        "test:" + name,
        () -> StandIns.answering(message -> new Sender.Receipt(Sender.Status.FAILED, "no route")));
  }

  /** The columns of Backstop's tables that hold the number, as it is or in hex or Base64. */
  static List<String> columnsInClear(Rig rig) {
    return rig.query(
        """
        select distinct table_name || '.' || key
        from information_schema.tables,
             unnest(xpath('//j/text()', query_to_xml(
               format('select encode(convert_to(to_jsonb(t)::text, ''UTF8''), ''hex'') as j from backstop.%I t', table_name),
               false, false, ''))) as found (j),
             jsonb_each_text(convert_from(decode(j::text, 'hex'), 'UTF8')::jsonb)
        where table_schema = 'backstop' and table_type = 'BASE TABLE' and value ~ ?
        order by 1""",
        String.join("|", spellings()));
  }

  static List<String> spellings() {
    List<String> spellings =
        new ArrayList<>(List.of(NUMBER, HexFormat.of().formatHex(NUMBER.getBytes(UTF_8))));
    for (int shift = 0; shift < 3; shift++) {
      spellings.add(
          Base64.getEncoder().encodeToString(NUMBER.substring(shift, shift + 12).getBytes(UTF_8)));
    }
    return spellings;
  }
}
