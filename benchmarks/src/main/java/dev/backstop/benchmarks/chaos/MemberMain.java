package dev.backstop.benchmarks.chaos;

import dev.backstop.BackstopConsumer;
import dev.backstop.BackstopException;
import dev.backstop.ConsumerBuilder;
import dev.backstop.ConsumerHealth;
import dev.backstop.Outbox;
import dev.backstop.RetryPolicy;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Destination;
import dev.backstop.spi.Source;
import dev.backstop.sqs.SqsDestination;
import dev.backstop.sqs.SqsSource;
import dev.backstop.testkit.internal.Queues;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The process of one consumer: an ordinary application, with short leases and timeouts. */
public final class MemberMain {
  static final String READY = "ready";
  static final String REFUSED = "refused";

  private static final Logger LOG = LoggerFactory.getLogger(MemberMain.class);

  private record Link(List<Source> sources, Destination destination) {}

  private MemberMain() {}

  /**
   * Takes the broker, its address, the database's URL, the endpoint's, a file for its health, the
   * old release's replay window, and the release.
   */
  public static void main(String[] args) throws Exception {
    Jvms.haltWithParent();
    Broker broker = Broker.of(args[0]);
    Path status = Path.of(args[4]);
    Release release = Release.valueOf(args[6]);
    String name = status.getFileName() + "/" + ProcessHandle.current().pid();
    LOG.info("Starting {}, release {}, at {}", name, release, Instant.now());

    PostgresStore store =
        persist(
            () ->
                PostgresStore.builder()
                    .url(args[2])
                    .poolSize(8)
                    .connectionTimeout(Duration.ofSeconds(2))
                    .build());
    Link link = broker == Broker.KAFKA ? kafka(args[1], release) : sqs(args[1], release);
    MeterRegistry meters = new SimpleMeterRegistry();
    ConsumerBuilder<Event> builder =
        release
            .configure(
                BackstopConsumer.builder(broker.label(), EventHandler::decode),
                Duration.parse(args[5]))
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
            .meterRegistry(meters);
    EventHandler handler =
        new EventHandler(broker, release, name, URI.create(args[3]), link.destination(), meters);
    builder.lookUpStep(EventHandler.STEP, (message, key) -> handler.lookUp(message.payload()));
    if (broker.rereads() && release.isReprocessable()) {
      builder.reprocessable();
    }
    if (release.hasBatchHandler()) {
      builder.batchHandler(20, Duration.ofMillis(150), new EventBatchHandler(handler, meters));
    } else if (release.sharesTransactions()) {
      builder.messagesPerTransaction(20).handler(new SharingHandler(broker, handler));
    } else {
      builder.handler(handler);
    }
    List<Supplier<ConsumerHealth>> parts = new ArrayList<>();
    for (Source source : link.sources()) {
      Supplier<BackstopConsumer> start = () -> builder.source(source).build().start();
      BackstopConsumer consumer =
          release.mustFailToStart() ? startOnce(start, status) : persist(start);
      Runtime.getRuntime().addShutdownHook(new Thread(consumer::close));
      parts.add(consumer::health);
    }
    Outbox outbox = startOutbox(broker, store, link.destination());
    parts.add(outbox::health);
    new Thread(new OutsideWriter(broker, args[2], outbox, link.destination(), meters)::run).start();
    report(parts, meters, status);
  }

  private static Outbox startOutbox(Broker broker, PostgresStore store, Destination destination)
      throws InterruptedException {
    Outbox.Builder builder =
        Outbox.builder(OutsideWriter.outboxOf(broker.label()))
            .store(store)
            .publishesTo(destination)
            .lease(Duration.ofSeconds(3));
    Outbox outbox = persist(() -> builder.build().start());
    Runtime.getRuntime().addShutdownHook(new Thread(outbox::close));
    return outbox;
  }

  private static Link kafka(String servers, Release release) {
    return new Link(
        List.of(
            KafkaSource.builder()
                .bootstrapServers(servers)
                .topics(release.topics().toArray(String[]::new))
                .properties(Map.of("session.timeout.ms", 6_000))
                .build()),
        KafkaDestination.builder().bootstrapServers(servers).topic(Channel.OUT).build());
  }

  /** A source reads one queue, so a release with two runs two instances of its consumer. */
  private static Link sqs(String endpoint, Release release) {
    SqsClient client = Queues.newClient(URI.create(endpoint));
    return new Link(
        release.topics().stream()
            .<Source>map(
                queue ->
                    SqsSource.builder()
                        .client(client)
                        .queueUrl(SqsChannel.queueUrl(endpoint, queue))
                        .visibilityTimeout(Duration.ofSeconds(5))
                        .build())
            .toList(),
        SqsDestination.builder()
            .client(client)
            .queueUrl(SqsChannel.queueUrl(endpoint, Channel.OUT))
            .build());
  }

  /** After a refusal the process stays, with whatever the start left running, until it is ended. */
  private static BackstopConsumer startOnce(Supplier<BackstopConsumer> start, Path status)
      throws IOException, InterruptedException {
    try {
      return start.get();
    } catch (BackstopException e) {
      LOG.info("Refused: {}", e.getMessage());
      Directories.replace(status, REFUSED);
      Thread.currentThread().join();
      throw e;
    }
  }

  /** A start during an outage fails by design. Trying again here is cheaper than a new JVM. */
  private static <T> T persist(Supplier<T> start) throws InterruptedException {
    while (true) {
      try {
        return start.get();
      } catch (BackstopException e) {
        LOG.info("Cannot start yet: {}", e.getMessage());
        Thread.sleep(1000);
      }
    }
  }

  private static void report(
      List<Supplier<ConsumerHealth>> parts, MeterRegistry meters, Path status)
      throws IOException, InterruptedException {
    String last = "";
    while (true) {
      String now =
          parts.stream()
              .map(Supplier::get)
              .filter(health -> !health.live() || !health.ready())
              .map(ConsumerHealth::toString)
              .findFirst()
              .orElse(READY);
      if (!now.equals(last)) {
        LOG.info("Health: {}", now);
        Directories.replace(status, now);
        last = now;
      }
      Tally.save(meters, status);
      Thread.sleep(200);
    }
  }
}
