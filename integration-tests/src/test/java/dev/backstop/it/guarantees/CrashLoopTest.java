package dev.backstop.it.guarantees;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import dev.backstop.Message;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.spi.Source;
import dev.backstop.sqs.SqsSource;
import dev.backstop.testkit.internal.Queues;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** G7, with a consumer in a JVM of its own that one message halts. */
class CrashLoopTest {
  private static final int HALTED = 86;
  private static final String KILLER = "k7-3";

  @Test
  void aHandlerThatHaltsTheJvmIsQuarantinedOnKafka() throws Exception {
    quarantines(Broker.KAFKA, "handler", 6);
  }

  @Test
  @Tag("lengthy")
  void aDecoderThatHaltsTheJvmIsQuarantinedOnSqs() throws Exception {
    quarantines(Broker.SQS_FIFO, "decoder", 6);
  }

  @Tag("lengthy")
  @Test
  void aMessageThatHaltsTheJvmInABatchIsQuarantinedAlone() throws Exception {
    quarantines(Broker.KAFKA, "batch", 6);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void oneKillerAmong6000IsQuarantined(Broker broker) throws Exception {
    quarantines(broker, "handler", 120);
    quarantines(broker, "decoder", 120);
  }

  private static void quarantines(Broker broker, String halting, int perKey) throws Exception {
    try (Rig rig = new Rig(broker)) {
      List<String> payloads = Rig.payloads(50, perKey);
      rig.send(payloads);
      Process process = null;
      int deaths = 0;
      try {
        for (; deaths <= 4; deaths++) {
          Process started = launch(rig, halting);
          process = started;
          Awaitility.await()
              .atMost(Duration.ofMinutes(4))
              .pollInterval(Duration.ofMillis(200))
              .until(
                  () ->
                      !started.isAlive()
                          || rig.ledger().size() + rig.deadLetters().size() >= payloads.size());
          if (started.isAlive()) {
            break;
          }
          assertThat(started.exitValue()).isEqualTo(HALTED);
        }
        assertThat(deaths).isBetween(1, 4);
        rig.awaitIdle();
        rig.awaitLedger(payloads.stream().filter(payload -> !payload.equals(KILLER)).toList());
        assertThat(rig.deadLetters()).containsExactly(KILLER + " crash 1");

        process.destroy();
        assertThat(process.waitFor(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS))
            .as("SIGTERM ends it")
            .isTrue();
        assertThat(
                rig.query(
                    "select 1 from backstop.instance where name like ?", "%/" + process.pid()))
            .as("it drained first")
            .isEmpty();
      } finally {
        if (process != null) {
          process.destroyForcibly();
        }
      }
    }
  }

  private static Process launch(Rig rig, String halting) throws IOException {
    String server =
        rig.channel.broker == Broker.KAFKA
            ? Servers.bootstrapServers()
            : Servers.sqsEndpoint().toString();
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx128m",
            "-Daws.disableEc2Metadata=true",
            "-cp",
            System.getProperty("java.class.path"),
            Victim.class.getName(),
            rig.name,
            rig.url,
            server,
            rig.channel.address,
            halting)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(new File("target/crash-loop.log")))
        .start();
  }

  static final class Victim {
    public static void main(String[] args) {
      ProcessHandle.current()
          .parent()
          .ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
      Source source =
          args[2].startsWith("http")
              ? SqsSource.builder()
                  .client(Queues.newClient(URI.create(args[2])))
                  .queueUrl(args[3])
                  .visibilityTimeout(Duration.ofSeconds(5))
                  .waitTime(Duration.ofSeconds(1))
                  .build()
              : KafkaSource.builder()
                  .bootstrapServers(args[2])
                  .topics(args[3])
                  .properties(Map.of("session.timeout.ms", 4000, "heartbeat.interval.ms", 300))
                  .build();
      Decoder<String> decoder =
          bytes -> haltIf(args[4].equals("decoder"), new String(bytes, UTF_8));
      ConsumerBuilder<String> consumer =
          BackstopConsumer.builder(args[0], decoder)
              .source(source)
              .store(PostgresStore.open(args[1]))
              .idempotencyKey(Message::payload)
              .lease(Duration.ofSeconds(3));
      if (args[4].equals("batch")) {
        consumer.batchHandler(
            100,
            Duration.ofMillis(50),
            (messages, ctx) ->
                messages.forEach(
                    message -> ctx.writeOnCommit(Rig.BOOK, haltIf(true, message.payload()))));
      } else {
        consumer.handler(
            (message, ctx) ->
                ctx.writeOnCommit(Rig.BOOK, haltIf(args[4].equals("handler"), message.payload())));
      }
      consumer.build().run();
    }

    private static String haltIf(boolean here, String payload) {
      if (here && payload.equals(KILLER)) {
        Runtime.getRuntime().halt(HALTED);
      }
      return payload;
    }
  }
}
