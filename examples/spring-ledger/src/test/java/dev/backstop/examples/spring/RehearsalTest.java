package dev.backstop.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.settings.ConfigurableHandler;
import dev.backstop.spi.Destination;
import dev.backstop.sqs.SqsSource;
import dev.backstop.testkit.BackstopExtension;
import dev.backstop.testkit.LocalSqs;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Unprocessed;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** Rehearsals of a handler that writes through JPA. */
class RehearsalTest {
  private static LocalSqs sqs;

  private final AtomicInteger requests = new AtomicInteger();
  private final String database = BackstopExtension.createDatabase();
  private final JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(database));
  private HttpServer receiver;
  private PostgresStore store;
  private String queue;

  @BeforeEach
  void startServers() throws IOException {
    sqs = LocalSqs.start();
    queue = sqs.createQueue("payments.fifo");
    store = PostgresStore.open(database);
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    receiver.start();
    jdbc.execute(
        "create table ledger_entry (id uuid primary key, payment_id text not null, cents bigint not null check (cents > 0),"
            + " unique (cents) deferrable initially deferred)");
  }

  @AfterEach
  void stopServers() {
    receiver.stop(0);
    store.close();
    sqs.close();
  }

  @Test
  void whatIsRefusedAtTheFlushOrTheCommitFailsAndNothingIsKept() {
    makeDeadLetters(
        List.of(
            "a-saves 1",
            "a-negative -1",
            "a-repeats 1",
            "a-swallows 2",
            "a-vetoed 3",
            "a-calls 4",
            "a-counts 5"));

    Rehearsal rehearsal;
    try (ConfigurableApplicationContext unused = application().run(arguments())) {
      rehearsal = awaitEnd(order());
    }

    assertThat(store.triage().unprocessed(rehearsal.progress().id(), 0, 10).items())
        .extracting(Unprocessed::reason)
        .satisfiesExactly(
            negative -> assertThat(negative).contains("23514"),
            deferred -> assertThat(deferred).contains("23505"),
            swallowed -> assertThat(swallowed).contains("UnexpectedRollbackException"),
            vetoed -> assertThat(vetoed).contains("PermanentException"),
            calls -> assertThat(calls).contains("not readOnly"));
    assertThat(rehearsal.writes())
        .containsExactly(new Rehearsal.TableWrites("ledger_entry", 2, 0, 0));
    assertNothingIsKept();
  }

  @Test
  @Tag("lengthy")
  void tenThousandLeaveNothingBehindThoughTheirInstanceIsKilled() throws Exception {
    makeDeadLetters(
        IntStream.range(0, 10_000)
            .mapToObj(
                n -> "k%d-%s%d %d".formatted(n % 500, n < 9_500 ? "saves" : "calls", n, n + 1))
            .toList());
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Daws.disableEc2Metadata=true",
                "-Daws.accessKeyId=test",
                "-Daws.secretAccessKey=test",
                "-cp",
                System.getProperty("java.class.path"),
                Fixed.class.getName()));
    command.addAll(List.of(arguments()));
    command.add("--backstop.consumers.ledger.sqs.region=us-east-1");
    Process victim =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(new File("target", "rehearsal-victim.log"))
            .start();
    long id;
    try {
      id = order();
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> store.triage().redrive(id).processed() > 1_000);
    } finally {
      victim.destroyForcibly().waitFor();
    }
    assertThat(store.triage().redrive(id).state()).isEqualTo(Redrive.State.RUNNING);

    try (ConfigurableApplicationContext unused = application().run(arguments())) {
      Rehearsal rehearsal = awaitEnd(id);

      assertThat(List.of(rehearsal.passed(), rehearsal.failed(), rehearsal.inconclusive()))
          .containsExactly(9_500L, 0L, 500L);
      assertThat(rehearsal.writes())
          .containsExactly(new Rehearsal.TableWrites("ledger_entry", 9_500, 0, 0));
    }
    assertNothingIsKept();
  }

  /** Runs the example's handler, publishes, and then does what the payment's id says. */
  static final class Fixed implements ConfigurableHandler<Payment> {
    private final PaymentHandler handler;
    private final LedgerEntries entries;
    private final URI receiver;
    private final Dependency bank = Dependency.builder("bank").build();
    private Destination booked;

    Fixed(PaymentHandler handler, LedgerEntries entries, Environment environment) {
      this.handler = handler;
      this.entries = entries;
      this.receiver = URI.create(environment.getRequiredProperty("receiver"));
    }

    public static void main(String[] args) {
      new SpringApplicationBuilder(LedgerApplication.class, Fixed.class).run(args);
    }

    @Override
    public void configure(ConsumerBuilder<Payment> consumer) {
      handler.configure(consumer);
    }

    @Override
    public void useDestinations(Function<String, Destination> destinations) {
      booked = destinations.apply("booked");
    }

    @Override
    public void handle(Message<Payment> message, HandlerContext ctx) throws Exception {
      handler.handle(message, ctx);
      ctx.publish(booked, OutgoingMessage.of(message.payload().id()));
      switch (message.payload().id().replaceAll(".*-|\\d", "")) {
        case "calls" -> ctx.run(bank, "pay", key -> receiver.toURL().openStream().close());
        case "counts" ->
            assertThat(entries.count()).as("the first one's entry, and its own").isEqualTo(2);
        case "swallows" ->
            assertThatThrownBy(() -> entries.saveAndFlush(new LedgerEntry("swallows", -1)))
                .isNotNull();
        case "vetoed" ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void beforeCommit(boolean readOnly) {
                    throw new PermanentException("vetoed");
                  }
                });
        default -> {}
      }
    }
  }

  static class Sqs {
    @Bean(destroyMethod = "")
    SqsClient sqsClient() {
      return sqs.client();
    }
  }

  /** Each is a payment's id and its cents, and has the key before its dash. */
  private void makeDeadLetters(List<String> payments) {
    for (int from = 0; from < payments.size(); from += 10) {
      List<SendMessageBatchRequestEntry> batch =
          payments.subList(from, Math.min(payments.size(), from + 10)).stream()
              .map(payment -> payment.split(" ", 2))
              .map(
                  parts ->
                      SendMessageBatchRequestEntry.builder()
                          .id(parts[0])
                          .messageDeduplicationId(parts[0])
                          .messageGroupId(parts[0].split("-", 2)[0])
                          .messageBody(
                              "{\"id\": \"%s\", \"cents\": %s}".formatted(parts[0], parts[1]))
                          .build())
              .toList();
      sqs.client().sendMessageBatch(request -> request.queueUrl(queue).entries(batch));
    }
    try (BackstopConsumer unused =
        BackstopConsumer.builder("ledger", Decoder.json(Payment.class))
            .store(store)
            .idempotencyKey(message -> message.payload().id())
            .source(
                SqsSource.builder()
                    .client(sqs.client())
                    .queueUrl(queue)
                    .waitTime(Duration.ofSeconds(1))
                    .build())
            .handler(
                (message, ctx) -> {
                  throw new PermanentException("the bug");
                })
            .build()
            .start()) {
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> store.triage().tally(Filter.all()).verdicts().total() == payments.size());
    }
  }

  private long order() {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> store.triage().possibleReplays("ledger").contains(Redrive.Kind.REHEARSAL));
    return store
        .triage()
        .as("on-call")
        .rehearse(Filter.all(), Long.MAX_VALUE, "is it fixed?")
        .orElseThrow()
        .progress()
        .id();
  }

  private Rehearsal awaitEnd(long id) {
    await().atMost(Duration.ofMinutes(4)).until(() -> store.triage().redrive(id).state().ended());
    return store.triage().rehearsal(id);
  }

  private void assertNothingIsKept() {
    assertThat(jdbc.queryForObject("select count(*) from ledger_entry", Integer.class)).isZero();
    assertThat(jdbc.queryForObject("select is_called from backstop.outbox_id_seq", Boolean.class))
        .as("the outbox has had a row")
        .isFalse();
    assertThat(requests).hasValue(0);
  }

  private static SpringApplicationBuilder application() {
    return new SpringApplicationBuilder(LedgerApplication.class, Fixed.class, Sqs.class);
  }

  private String[] arguments() {
    return new String[] {
      "--spring.config.name=none",
      "--spring.datasource.url=" + database,
      "--receiver=http://127.0.0.1:" + receiver.getAddress().getPort(),
      "--backstop.consumers.ledger.handler=rehearsalTest.Fixed",
      "--backstop.consumers.ledger.rehearsable=true",
      "--backstop.consumers.ledger.version=2",
      "--backstop.consumers.ledger.lease=3s",
      "--backstop.consumers.ledger.sqs.queue-url=" + queue,
      "--backstop.consumers.ledger.sqs.wait-time=1s",
      "--backstop.consumers.ledger.publishes-to.booked.queue-url=" + sqs.createQueue("booked")
    };
  }
}
