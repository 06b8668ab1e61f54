package dev.backstop.it.replay;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Dependency;
import dev.backstop.Message;
import dev.backstop.OutgoingMessage;
import dev.backstop.it.effects.Endpoint;
import dev.backstop.it.support.ChildJvm;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Destination;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Consumers that a test runs in a JVM of their own to kill them, and then in its own. */
final class Doomed {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static volatile String brokers;
  private static volatile String published;

  private Doomed() {}

  static Process start(Rig rig, String role, Endpoint receiver) throws IOException {
    prepare();
    return ChildJvm.start(
        Doomed.class,
        List.of(),
        role,
        rig.name,
        rig.url,
        brokers,
        rig.channel.address,
        published,
        receiver.uri.toString());
  }

  /** Gives the topic that they publish to. */
  static synchronized String prepare() {
    if (published == null) {
      brokers = Servers.bootstrapServers();
      published = Servers.createTopic(1);
    }
    return published;
  }

  public static void main(String[] args) {
    ChildJvm.endWithParent();
    brokers = args[3];
    published = args[5];
    ConsumerBuilder<String> consumer =
        BackstopConsumer.builder(args[1], Decoder.text())
            .store(PostgresStore.open(args[2]))
            .source(
                KafkaSource.builder()
                    .bootstrapServers(brokers)
                    .topics(args[4])
                    .properties(Map.of("session.timeout.ms", 6000, "heartbeat.interval.ms", 300))
                    .build());
    URI receiver = URI.create(args[6]);
    (args[0].equals("rehearse") ? rehearsing(consumer, receiver) : taxing(consumer, receiver, 20))
        .build()
        .run();
  }

  /** Books and publishes each message, and calls the receiver for the last of each key. */
  static ConsumerBuilder<String> rehearsing(ConsumerBuilder<String> consumer, URI receiver) {
    Dependency bank = Dependency.builder("bank").build();
    Destination out = destination();
    return consumer
        .idempotencyKey(Message::payload)
        .version("2")
        .rehearsable()
        .lease(Duration.ofSeconds(3))
        .publishesTo(out)
        .handler(
            (message, ctx) -> {
              ReplayFixture.run(
                  ctx,
                  "insert into account values (?, 1) on conflict (name) do update set entries = account.entries + 1",
                  Rig.keyOf(message.payload()));
              ctx.writeOnCommit(Rig.BOOK, message.payload());
              ctx.publish(out, OutgoingMessage.of(message.payload()));
              if (message.payload().endsWith("-19")) {
                ctx.run(bank, "pay", key -> post(receiver, message.payload()));
              }
            });
  }

  /**
   * Writes each message's tax and its key's latest, publishes it, and charges number 3 of each key.
   */
  static ConsumerBuilder<String> taxing(
      ConsumerBuilder<String> consumer, URI receiver, int percent) {
    Dependency bank = Dependency.builder("bank").timeout(Duration.ofSeconds(2)).build();
    Destination out = destination();
    return consumer
        .idempotencyKey(Message::payload)
        .version("tax-" + percent)
        .reprocessable()
        .lease(Duration.ofSeconds(3))
        .publishesTo(out)
        .handler(
            (message, ctx) -> {
              String payload = message.payload();
              int number = Integer.parseInt(payload.split("-", 2)[1]);
              if (number == 3) {
                ctx.runAtMostOnce(bank, "charge", key -> post(receiver, payload));
              }
              ctx.writeOnCommit(
                  "insert into tax values (?, ?, ?) on conflict (payload) do update set percent = excluded.percent, again = tax.again + excluded.again",
                  payload,
                  percent,
                  ctx.reprocessing() ? 1 : 0);
              ctx.writeOnCommit(
                  "insert into latest values (?, ?) on conflict (key) do update set number = excluded.number",
                  Rig.keyOf(payload),
                  number);
              ctx.publish(out, OutgoingMessage.of(payload));
            });
  }

  private static Destination destination() {
    return KafkaDestination.builder().bootstrapServers(brokers).topic(published).build();
  }

  private static void post(URI receiver, String body) throws IOException, InterruptedException {
    HTTP.send(
        HttpRequest.newBuilder(receiver).POST(HttpRequest.BodyPublishers.ofString(body)).build(),
        HttpResponse.BodyHandlers.discarding());
  }
}
