package dev.backstop.it.kafka;

import static dev.backstop.it.support.ManualIntake.await;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Credentials;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.internal.Loopback;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rotation under the ways to sign in other than SCRAM: PLAIN, and a client's certificate. */
@Tag("compat-kafka")
class KafkaSignInTest {
  private static final String STORE_PASSWORD = "changeit";
  private static final String PLAIN = Loopback.HOST + ":" + Loopback.freePort();
  private static final String TLS = Loopback.HOST + ":" + Loopback.freePort();

  @TempDir static Path directory;
  private static LocalKafka kafka;

  @BeforeAll
  static void startBroker() throws Exception {
    for (String name : List.of("broker", "old", "new")) {
      createKey(name);
    }
    trustOnly("clients", "old");
    trustOnly("brokers", "broker");
    int port = Loopback.freePort();
    String listeners = "SASL_PLAINTEXT://%s,SSL://%s".formatted(PLAIN, TLS);
    kafka =
        LocalKafka.builder()
            .port(port)
            .property("listeners", listeners)
            .property(
                "advertised.listeners",
                "PLAINTEXT://%s:%d,%s".formatted(Loopback.HOST, port, listeners))
            .property("sasl.enabled.mechanisms", "PLAIN")
            .property(
                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_shop=\"hunter2\";")
            .property("connections.max.reauth.ms", "1000")
            .property("ssl.client.auth", "required")
            .property("ssl.keystore.location", store("broker").toString())
            .property("ssl.keystore.password", STORE_PASSWORD)
            .property("ssl.truststore.location", store("clients").toString())
            .property("ssl.truststore.password", STORE_PASSWORD)
            .start();
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
  }

  @Test
  void plainAsksTheSupplierAtEachSignIn() throws Exception {
    AtomicReference<String> password = new AtomicReference<>("hunter2");
    try (Rig rig = new Rig(Broker.KAFKA)) {
      TestTopic in = rig.closing(new TestTopic(kafka.bootstrapServers(), 1, Map.of()));
      KafkaSource source =
          in.source()
              .bootstrapServers(PLAIN)
              .properties(Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN"))
              .credentials(() -> new Credentials("shop", password.get()))
              .build();
      BackstopConsumer consumer = rig.start(rig.consumer(Rig.BOOKING).source(source));

      password.set("hunter3");
      awaitRefusal(consumer);
      password.set("hunter2");

      in.send(List.of(in.record("a", "a-1")));
      rig.awaitLedger("a-1");
    }
  }

  @Test
  void aRenewedCertificateIsReadOnceTheOldOneIsRefused() throws Exception {
    Path mounted = Files.copy(store("old"), store("mounted"));
    try (Rig rig = new Rig(Broker.KAFKA)) {
      TestTopic in = rig.closing(new TestTopic(kafka.bootstrapServers(), 1, Map.of()));
      KafkaSource source =
          in.source()
              .bootstrapServers(TLS)
              .properties(
                  Map.of(
                      "security.protocol",
                      "SSL",
                      "session.timeout.ms",
                      "6000",
                      "ssl.keystore.location",
                      mounted.toString(),
                      "ssl.keystore.password",
                      STORE_PASSWORD,
                      "ssl.truststore.location",
                      store("brokers").toString(),
                      "ssl.truststore.password",
                      STORE_PASSWORD))
              .build();
      BackstopConsumer consumer = rig.start(rig.consumer(Rig.BOOKING).source(source));
      in.send(List.of(in.record("a", "a-1")));
      rig.awaitLedger("a-1");

      Files.move(Files.copy(store("new"), store("next")), mounted, ATOMIC_MOVE);
      trustOnly("clients", "new");
      kafka.restart();

      in.send(List.of(in.record("a", "a-2")));
      rig.awaitLedger("a-1", "a-2");
      await().until(() -> consumer.health().ready());
    }
  }

  private static void awaitRefusal(BackstopConsumer consumer) {
    await()
        .untilAsserted(
            () ->
                assertThat(consumer.health().detail())
                    .contains("poll Kafka", "refused the credentials"));
  }

  private static Path store(String name) {
    return directory.resolve(name + ".p12");
  }

  private static void createKey(String name) throws Exception {
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    String options =
        "-genkeypair -keyalg EC -alias key -dname CN=%s -ext san=ip:%s -storepass %s -keystore";
    keytool
        .command()
        .addAll(List.of(options.formatted(name, Loopback.HOST, STORE_PASSWORD).split(" ")));
    keytool.command().add(store(name).toString());
    assertThat(keytool.start().waitFor()).isZero();
  }

  private static void trustOnly(String trustStore, String key) throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        key,
        KeyStore.getInstance(store(key).toFile(), STORE_PASSWORD.toCharArray())
            .getCertificate("key"));
    try (OutputStream out = Files.newOutputStream(store(trustStore))) {
      trusted.store(out, STORE_PASSWORD.toCharArray());
    }
  }
}
