package dev.backstop.testkit;

import static dev.backstop.testkit.Handled.Status.DEAD;
import static dev.backstop.testkit.Handled.Status.DONE;
import static dev.backstop.testkit.Handled.Status.DUPLICATE;
import static dev.backstop.testkit.Handled.Status.HELD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Message;
import dev.backstop.MessageHandler;
import dev.backstop.Ordering;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.RetryPolicy;
import dev.backstop.TransientException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Sender;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BackstopExtensionTest {
  @RegisterExtension final BackstopExtension backstop = new BackstopExtension();
  @TempDir Path directory;

  record Payment(String id, long cents) {}

  static ConsumerBuilder<Payment> ledgerConsumer() {
    return BackstopConsumer.builder("ledger", Decoder.json(Payment.class))
        .idempotencyKey(message -> message.payload().id())
        .handler(
            (message, ctx) ->
                ctx.writeOnCommit(
                    "insert into ledger values (?, ?)",
                    message.payload().id(),
                    message.payload().cents()));
  }

  @Test
  void paymentSentTwiceIsBookedOnce() {
    backstop.execute("create table ledger (id text, cents bigint)");
    TestConsumer ledger = backstop.start(ledgerConsumer());

    List<Handled> both = ledger.deliverTwice(TestMessage.of("{\"id\": \"p-1\", \"cents\": 250}"));

    assertThat(both).extracting(Handled::status).containsExactly(DONE, DUPLICATE);
    assertThat(backstop.query(Long.class, "select cents from ledger")).containsExactly(250L);
  }

  @Test
  void largeAmountNoLongerFails() {
    backstop.execute("create table ledger (id text, cents bigint)");
    TestConsumer ledger = backstop.start(ledgerConsumer());

    List<Handled> replayed = ledger.replay(Path.of("src/test/resources/large-amount.jsonl"));

    assertThat(replayed).extracting(Handled::status).containsOnly(DONE);
  }

  @Test
  void withoutAnIdempotencyKeyOnlyRedeliveriesAreDuplicates() {
    TestConsumer consumer = backstop.start(text((message, ctx) -> {}));
    TestMessage message = TestMessage.of("a");

    assertThat(consumer.deliverTwice(message))
        .extracting(Handled::status)
        .containsExactly(DONE, DONE);
    assertThat(consumer.deliver(message).status()).isEqualTo(DUPLICATE);
  }

  @Test
  void retriesSkipTheirBackoffAndOnlyTheCommittedAttemptPublishes() {
    RecordingDestination receipts = new RecordingDestination("receipts");
    TestConsumer consumer =
        backstop.start(
            text((message, ctx) -> {
                  ctx.publish(receipts, OutgoingMessage.of("attempt " + ctx.attempt()));
                  if (ctx.attempt() < Integer.parseInt(message.payload())) {
                    throw new TransientException("not yet");
                  }
                })
                .publishesTo(receipts)
                .retry(
                    RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1))
                        .maxAttempts(4)));

    assertThat(consumer.deliver("3")).isEqualTo(new Handled(DONE, 3, Optional.empty()));
    assertThat(receipts.messages())
        .extracting(OutgoingMessage::payload)
        .containsExactly("attempt 3".getBytes(UTF_8));
    Handled dead = consumer.deliver("5");

    assertThat(dead.status()).isEqualTo(DEAD);
    assertThat(dead.attempts()).isEqualTo(4);
    assertThat(dead.deadLetter().orElseThrow().reason()).contains("not yet");
    assertThat(consumer.deadLetters())
        .extracting(DeadLetter::verdict)
        .containsExactly(Verdict.SAFE);
  }

  @Test
  void aDestinationsBrokerIsReachedOnlyIfTheTestAsks() {
    Destination unreachable =
        new Destination() {
          @Override
          public String name() {
            return "kafka:receipts";
          }

          @Override
          public Sender open() {
            throw new BackstopException("no broker here");
          }
        };
    ConsumerBuilder<String> publishing =
        text((message, ctx) -> ctx.publish(unreachable, OutgoingMessage.of("receipt")))
            .publishesTo(unreachable);

    TestConsumer recorded = backstop.start(publishing);
    recorded.deliver("a");

    assertThat(recorded.published("receipts")).hasSize(1);
    assertThatThrownBy(() -> recorded.published("receipt")).hasMessageEndingWith("only [receipts]");
    assertThatThrownBy(() -> backstop.sendingToBrokers().start(publishing))
        .hasMessageContaining("no broker here");
  }

  @Test
  void queriesFollowTheStoreThatTheTestBrings() {
    String elsewhere = BackstopExtension.createDatabase();
    try (PostgresStore store = PostgresStore.open(elsewhere);
        TestConsumer ledger = backstop.start(ledgerConsumer(), store)) {
      backstop.execute("create table ledger (id text, cents bigint)");

      assertThat(ledger.deliver("{\"id\": \"p-1\", \"cents\": 250}").status()).isEqualTo(DONE);
      assertThat(backstop.query(Long.class, "select cents from ledger")).containsExactly(250L);
      assertThat(backstop.jdbcUrl()).isEqualTo(elsewhere);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"KEY", "KEY_BLOCKING"})
  void messageBehindDeadLetterIsHeldOnlyWhenTheKeyBlocks(Ordering ordering) {
    TestConsumer consumer =
        backstop.start(
            text((message, ctx) -> {
                  if (message.payload().equals("bad")) {
                    throw new PermanentException("bad");
                  }
                })
                .ordering(ordering));

    assertThat(consumer.deliver(TestMessage.of("bad").withKey("k")).status()).isEqualTo(DEAD);
    assertThat(consumer.deliver(TestMessage.of("good").withKey("k")).status())
        .isEqualTo(ordering == Ordering.KEY ? DONE : HELD);
  }

  @Test
  void replayGivesTheHandlerExactlyWhatWasExported() throws IOException {
    List<String> failed = new CopyOnWriteArrayList<>();
    List<String> replayed = new CopyOnWriteArrayList<>();
    TestConsumer broken =
        backstop.start(
            BackstopConsumer.builder("broken", Decoder.bytes())
                .handler(
                    (message, ctx) -> {
                      failed.add(describe(message));
                      throw new PermanentException("a bug");
                    }));
    broken.deliver(
        TestMessage.of(new byte[] {0, -1, 10})
            .withKey("k\0")
            .withHeader("h", "1")
            .withHeader("h", "\1"));
    broken.deliver("é\n");
    broken.deliver("");
    broken.deliver(TestMessage.tombstone());
    Path export = directory.resolve("export.jsonl");
    try (OutputStream out = Files.newOutputStream(export)) {
      broken.triage().export(Filter.all(), out);
    }
    // As an editor on Windows might save it.
    Files.writeString(export, "\ufeff" + Files.readString(export).replace("\n", "\r\n\r\n"));

    backstop
        .start(
            BackstopConsumer.builder("fixed", Decoder.bytes())
                .handler((message, ctx) -> replayed.add(describe(message))))
        .replay(export);

    assertThat(replayed).hasSize(4).isEqualTo(failed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                    | has no dead letters
          {"id": 1, "verdict": "safe"}                          | its format is not 1
          {"format": 1, "payload": "secret                      | not valid JSON
          {"format": 1}                                         | an origin is
          {"format": 1, "origin": "sqs:q/1", "payload": {"a":1}} | payload is not a string
          """)
  void fileThatIsNoExportIsRefused(String content, String reason) throws IOException {
    Path file = Files.writeString(directory.resolve("other.jsonl"), content);

    assertThatThrownBy(() -> ExportFile.read(file))
        .hasMessageContaining(reason)
        .hasMessageNotContaining("secret");
  }

  private static ConsumerBuilder<String> text(MessageHandler<String> handler) {
    return BackstopConsumer.builder("text", Decoder.text()).handler(handler);
  }

  private static String describe(Message<byte[]> message) {
    return List.of(
            message.origin(),
            message.timestamp(),
            message.key(),
            message.headers().stream().map(header -> header.name() + header.text()).toList(),
            message.isTombstone() ? "tombstone" : Arrays.toString(message.payload()))
        .toString();
  }
}
