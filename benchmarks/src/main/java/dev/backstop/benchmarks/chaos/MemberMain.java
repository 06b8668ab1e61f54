package dev.backstop.benchmarks.chaos;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.ConsumerHealth;
import dev.backstop.RetryPolicy;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Source;
import dev.backstop.sqs.SqsDestination;
import dev.backstop.sqs.SqsSource;
import dev.backstop.testkit.internal.Queues;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The process of one consumer: an ordinary application, with short leases and timeouts. */
public final class MemberMain {
  static final String READY = "ready";

  private static final Logger LOG = LoggerFactory.getLogger(MemberMain.class);

  private record Link(Source source, Destination destination) {}

  private MemberMain() {}

  /**
   * Takes the broker, its address, the database's URL, the endpoint's, and a file for its health.
   */
  public static void main(String[] args) throws Exception {
    Jvms.haltWithParent();
    Broker broker = Broker.of(args[0]);
    Path status = Path.of(args[4]);
    String name = status.getFileName() + "/" + ProcessHandle.current().pid();
    LOG.info("Starting {} at {}", name, Instant.now());

    PostgresStore store =
        persist(
            () ->
                PostgresStore.builder()
                    .url(args[2])
                    .poolSize(8)
                    .connectionTimeout(Duration.ofSeconds(2))
                    .build());
    Link link = broker == Broker.KAFKA ? kafka(args[1]) : sqs(args[1]);
    LedgerHandler handler =
        new LedgerHandler(broker, name, URI.create(args[3]), link.destination());
    BackstopConsumer consumer =
        persist(
            () ->
                BackstopConsumer.builder(broker.label(), LedgerHandler::decode)
                    .source(link.source())
                    .store(store)
                    .publishesTo(link.destination())
                    .idempotencyKey(message -> Long.toString(message.payload().id()))
                    .retry(
                        RetryPolicy.exponential(Duration.ofMillis(50), Duration.ofMillis(300))
                            .maxAttempts(8))
                    .concurrency(16)
                    .lease(Duration.ofSeconds(3))
                    .handlerTimeout(Duration.ofSeconds(5))
                    .drainTimeout(Duration.ofSeconds(5))
                    .handler(handler)
                    .build()
                    .start());
    Runtime.getRuntime().addShutdownHook(new Thread(consumer::close));
    report(consumer, status);
  }

  private static Link kafka(String servers) {
    return new Link(
        KafkaSource.builder()
            .bootstrapServers(servers)
            .topics(Channel.IN)
            .properties(Map.of("session.timeout.ms", 6_000))
            .build(),
        KafkaDestination.builder().bootstrapServers(servers).topic(Channel.OUT).build());
  }

  private static Link sqs(String endpoint) throws InterruptedException {
    SqsClient client = Queues.newClient(URI.create(endpoint));
    String in = persist(() -> SqsChannel.queueUrl(client, Channel.IN));
    String out = persist(() -> SqsChannel.queueUrl(client, Channel.OUT));
    return new Link(
        SqsSource.builder()
            .client(client)
            .queueUrl(in)
            .visibilityTimeout(Duration.ofSeconds(5))
            .build(),
        SqsDestination.builder().client(client).queueUrl(out).build());
  }

  /** A start during an outage fails by design. Trying again here is cheaper than a new JVM. */
  private static <T> T persist(Supplier<T> start) throws InterruptedException {
    while (true) {
      try {
        return start.get();
      } catch (BackstopException | SdkException e) {
        LOG.info("Cannot start yet: {}", e.getMessage());
        Thread.sleep(1000);
      }
    }
  }

  private static void report(BackstopConsumer consumer, Path status)
      throws IOException, InterruptedException {
    String last = "";
    while (true) {
      ConsumerHealth health = consumer.health();
      String now = health.live() && health.ready() ? READY : health.toString();
      if (!now.equals(last)) {
        LOG.info("Health: {}", now);
        Directories.replace(status, now);
        last = now;
      }
      Thread.sleep(200);
    }
  }
}
