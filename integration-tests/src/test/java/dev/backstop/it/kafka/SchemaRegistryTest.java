package dev.backstop.it.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.backstop.MessageHandler;
import dev.backstop.RetryPolicy;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Channel;
import dev.backstop.it.support.Rig;
import dev.backstop.kafka.KafkaDecoder;
import dev.backstop.testkit.internal.FaultProxy;
import io.apicurio.registry.serde.avro.AvroKafkaDeserializer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Apicurio's own deserializer, against a registry that fails in each way that one can. */
class SchemaRegistryTest {
  private static final String SCHEMA =
      "{\"type\":\"record\",\"name\":\"Note\",\"fields\":[{\"name\":\"text\",\"type\":\"string\"}]}";
  private static final List<Outage> OUTAGES = List.of(Outage.values());
  private static final int SOUND_ID = 100;
  private static final int UNKNOWN_ID = 101;

  /** How the registry answers during its outage. Each way has a schema id of its own. */
  private enum Outage {
    PROXY_PAGE(503, "<html>Service Unavailable</html>"),
    EMPTY(502, ""),
    GATEWAY_JSON(503, "{\"message\":\"Service Unavailable\"}"),
    REGISTRY_ERROR(500, "{\"error_code\":500,\"name\":\"RegistryStorageException\"}"),
    THROTTLED(429, ""),
    UNAUTHORIZED(401, ""),
    HANG_UP(0, ""),
    CUT_SHORT(200, "{");

    final int status;
    final String body;

    Outage(int status, String body) {
      this.status = status;
      this.body = body;
    }
  }

  private final Rig rig = new Rig(Broker.KAFKA);
  private volatile boolean recovered;
  private FaultProxy registry;

  @BeforeEach
  void startRegistry() throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
    rig.closing(() -> server.stop(0));
    registry = rig.closing(FaultProxy.start(server.getAddress().getPort()));
  }

  @AfterEach
  void closeRig() {
    rig.close();
  }

  @Test
  void messagesWaitForARegistryThatFailsAndBadRecordsDoNot() {
    List<String> waiting = new ArrayList<>();
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (Outage outage : OUTAGES) {
      // The second needs only a schema that can be had, and must still keep its place.
      records.add(record(outage + "-1", OUTAGES.indexOf(outage), 0));
      records.add(record(outage + "-2", SOUND_ID, 0));
      waiting.addAll(List.of(outage + "-1", outage + "-2"));
    }
    records.add(record("unknown-1", UNKNOWN_ID, 0));
    records.add(record("truncated-1", SOUND_ID, 3));
    records.add(new ProducerRecord<>(rig.channel.address, "not avro".getBytes(UTF_8)));
    Channel.send(records);

    startConsumer();

    awaitStored("dead undecodable 1: 3", "parked 0: " + waiting.size());
    recovered = true;
    rig.awaitLedger(waiting);
  }

  @Test
  void messagesWaitForARegistryThatRefusesConnections() {
    registry.refuse();
    Channel.send(List.of(record("a-1", SOUND_ID, 0), record("a-2", SOUND_ID, 0)));

    startConsumer();

    awaitStored("parked 0: 2");
    registry.heal();
    rig.awaitLedger("a-1", "a-2");
  }

  private void startConsumer() {
    AvroKafkaDeserializer<GenericRecord> avro = rig.closing(new AvroKafkaDeserializer<>());
    avro.configure(
        Map.of(
            "apicurio.registry.url",
            "http://127.0.0.1:" + registry.port() + "/apis/registry/v2",
            "apicurio.registry.retry-count",
            0),
        false);
    MessageHandler<GenericRecord> booking =
        (message, ctx) -> ctx.writeOnCommit(Rig.BOOK, message.payload().get("text").toString());
    // With one attempt, a message that spent it would be a dead letter.
    rig.start(
        rig.consumer(KafkaDecoder.of(avro), booking)
            .retry(
                RetryPolicy.exponential(Duration.ofMillis(1), Duration.ofMillis(1))
                    .maxAttempts(1)));
  }

  private void awaitStored(String... expected) {
    Rig.await(
        () ->
            assertThat(
                    rig.query(
                        """
                        select concat_ws(' ', state, case when state = 'dead' then kind end, attempts)
                               || ': ' || count(*)
                        from backstop.message
                        group by state, case when state = 'dead' then kind end, attempts
                        """))
                .containsExactlyInAnyOrder(expected));
  }

  /** A zero, the schema's id and one Avro string, less some bytes at the end. */
  private ProducerRecord<byte[], byte[]> record(String text, long schemaId, int missingBytes) {
    byte[] bytes = text.getBytes(UTF_8);
    ByteBuffer value = ByteBuffer.allocate(10 + bytes.length - missingBytes);
    value.put((byte) 0).putLong(schemaId).put((byte) (bytes.length * 2));
    value.put(bytes, 0, bytes.length - missingBytes);
    return new ProducerRecord<>(
        rig.channel.address, Rig.keyOf(text).getBytes(UTF_8), value.array());
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      int id = Integer.parseInt(path.replaceAll(".*/globalIds/(\\d+).*", "$1"));
      if (id == UNKNOWN_ID) {
        send(exchange, 404, "{\"error_code\":404,\"name\":\"ArtifactNotFoundException\"}", 0);
      } else if (id == SOUND_ID || recovered) {
        send(exchange, 200, path.contains("references") ? "[]" : SCHEMA, 0);
      } else if (OUTAGES.get(id) != Outage.HANG_UP) {
        Outage outage = OUTAGES.get(id);
        send(exchange, outage.status, outage.body, outage == Outage.CUT_SHORT ? 100 : 0);
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String body, int missingBytes)
      throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length + missingBytes);
    exchange.getResponseBody().write(bytes);
    exchange.getResponseBody().flush();
  }
}
