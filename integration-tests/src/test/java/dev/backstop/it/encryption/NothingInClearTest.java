package dev.backstop.it.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.Message;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.ChildJvm;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Destination;
import dev.backstop.sqs.SqsSource;
import dev.backstop.testkit.internal.Queues;
import dev.backstop.triage.Details;
import dev.backstop.triage.Filter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;

class NothingInClearTest {
  private static final Path LOG = Path.of("target", Child.class.getSimpleName() + ".log");

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "SQS_FIFO"})
  void cardNumberIsInNoTableAndNoLogAfterRetriesAKillAndARedrive(Broker broker) throws Exception {
    Files.deleteIfExists(LOG);
    try (Rig rig = new Rig(broker)) {
      List<String> cards =
          List.of(
              Cards.of("good"), Cards.of("bad"), Cards.of("hangs"), Cards.of("hangs") + "-behind");
      cards.forEach(card -> send(rig, card));

      Process first = start(rig, "broken");
      Rig.await(
          () -> {
            assertThat(rig.stored("dead")).hasSize(1);
            assertThat(rig.stored("parked")).hasSize(2);
            assertThat(rig.ledger()).containsExactly(Cards.of("good"));
            assertThat(Files.readString(LOG)).contains("Hanging");
          });
      first.destroyForcibly().waitFor();
      assertThat(Cards.columnsInClear(rig)).isEmpty();
      try (PostgresStore withKey =
          PostgresStore.builder().url(rig.url).cipher(new TestCipher("a")).build()) {
        long id = withKey.triage().list(Filter.all(), 0, 1).items().get(0).id();
        Details details = withKey.triage().show(id);
        assertThat(
                List.of(
                    details.deadLetter().reason(),
                    details.stackTrace(),
                    details.history().get(0).reason(),
                    details.steps().get(0).resultJson(),
                    details.headers().get(0).text().orElseThrow(),
                    withKey.triage().payload(id).readableView()))
            .allMatch(text -> text.contains(Cards.NUMBER));
      }

      start(rig, "fixed");
      assertThat(rig.redriveAll().processed()).as("redriven without the key").isEqualTo(1);
      rig.awaitLedger(cards);
      assertThat(rig.query("select count(*) from backstop.outbox")).containsExactly("5");
      assertThat(rig.query("select count(*) from backstop.timer")).containsExactly("4");
      assertThat(Cards.columnsInClear(rig)).isEmpty();
      assertThat(Files.readString(LOG))
          .contains("is a dead letter", "DEBUG")
          .doesNotContain(Cards.spellings());
    }
  }

  private static Process start(Rig rig, String mode) throws IOException {
    String broker =
        rig.channel.broker == Broker.KAFKA
            ? Servers.bootstrapServers()
            : Servers.sqsEndpoint().toString();
    Process child =
        ChildJvm.start(
            Child.class, List.of(), rig.url, rig.name, broker, rig.channel.address, mode);
    rig.closing(() -> child.destroyForcibly().waitFor());
    return child;
  }

  private static void send(Rig rig, String payload) {
    String key = Rig.keyOf(payload);
    if (rig.channel.broker == Broker.KAFKA) {
      var record =
          new ProducerRecord<>(rig.channel.address, key.getBytes(UTF_8), payload.getBytes(UTF_8));
      record.headers().add("card", Cards.NUMBER.getBytes(UTF_8));
      Channel.send(List.of(record));
      return;
    }
    var card = MessageAttributeValue.builder().dataType("String").stringValue(Cards.NUMBER).build();
    Servers.sqsClient()
        .sendMessage(
            send ->
                send.queueUrl(rig.channel.address)
                    .messageBody(payload)
                    .messageGroupId(key)
                    .messageDeduplicationId(UUID.randomUUID().toString())
                    .messageAttributes(Map.of("card", card)));
  }

  /** While it is broken, one key always fails, and another fails once and then hangs. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      ChildJvm.endWithParent();
      ((Logger) LoggerFactory.getLogger("dev.backstop")).setLevel(Level.TRACE);
      boolean broken = args[4].equals("broken");
      Destination receipts = Cards.unreachable("receipts");
      BackstopConsumer.builder(args[1], Decoder.text())
          .source(
              args[3].startsWith("http")
                  ? SqsSource.builder()
                      .client(Queues.newClient(URI.create(args[2])))
                      .queueUrl(args[3])
                      .build()
                  : KafkaSource.builder().bootstrapServers(args[2]).topics(args[3]).build())
          .store(PostgresStore.builder().url(args[0]).cipher(new TestCipher("a")).build())
          .idempotencyKey(Message::payload)
          .retry(Cards.QUICK)
          .lease(Duration.ofSeconds(3))
          .readableView(text -> "card " + text)
          .publishesTo(receipts)
          .copyDeadLettersTo(Cards.unreachable("copies"))
          .handler(
              (message, ctx) -> {
                Cards.pay(message, ctx, receipts);
                String key = Rig.keyOf(message.payload());
                if (broken && key.equals("hangs") && ctx.attempt() > 1) {
                  System.out.println("Hanging");
                  new CountDownLatch(1).await();
                } else if (broken && !key.equals("good")) {
                  throw new IllegalStateException(
                      "declined: " + message.payload(), new IOException(Cards.NUMBER));
                }
              })
          .build()
          .run();
    }
  }
}
