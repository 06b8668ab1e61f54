package dev.backstop.it.kafka;

import static dev.backstop.it.support.ManualIntake.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.Credentials;
import dev.backstop.MessageHandler;
import dev.backstop.OutgoingMessage;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.ManualIntake;
import dev.backstop.it.support.MountedSecret;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.kafka.KafkaDeadLetters;
import dev.backstop.kafka.KafkaDestination;
import dev.backstop.kafka.KafkaSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.MemberDescription;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Credentials that change while a consumer reads and publishes, and signs in every 3 s. */
@Tag("compat-kafka")
class KafkaRotationTest {
  private static final Map<String, String> SCRAM =
      Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "SCRAM-SHA-512");
  // It would need escaping in sasl.jaas.config.
  private static final String FIRST = "hunter2 \"\\;=é";
  private static final String SECOND = "hunter3";

  private static SecuredKafka kafka;

  private final Rig rig = new Rig(Broker.KAFKA);
  private final TestTopic in = rig.closing(kafka.newTopic());
  private final TestTopic out = rig.closing(kafka.newTopic());
  private final String user = Servers.uniqueName("shop");
  private final List<String> sent = new ArrayList<>();
  private MountedSecret secret;
  private Supplier<Credentials> credentials;

  @BeforeAll
  static void startBroker() {
    kafka = new SecuredKafka();
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
  }

  @BeforeEach
  void mountSecret(@TempDir Path volume) throws Exception {
    createUser(user, FIRST);
    secret = new MountedSecret(volume, user, FIRST);
    credentials = Credentials.fromFiles(secret.userFile, secret.passwordFile);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"EAGER", "KIP_848"})
  void aConsumerWaitsOutARefusedPasswordAndResumesWhenItsFileCatchesUp(Protocol protocol)
      throws Exception {
    BackstopConsumer consumer = start(protocol);

    kafka.setPassword(user, SECOND);
    await()
        .untilAsserted(
            () -> {
              sendOne();
              assertThat(consumer.health().detail())
                  .contains("poll Kafka", "refused the credentials")
                  .doesNotContain("hunter");
            });
    secret.replace(user, SECOND);

    sendOne();
    awaitAllBookedAndPublished();
    await().until(() -> consumer.health().ready());
  }

  @Test
  void aNewUserTakesOverWithoutARebalanceAndAMissingFileChangesNothing() throws Exception {
    BackstopConsumer consumer = start(Protocol.EAGER);
    List<String> members = members();

    createUser(user + "-next", SECOND);
    secret.replace(user + "-next", SECOND);
    sendThroughTwoSignIns();
    kafka.setPassword(user, "withdrawn");
    Files.delete(secret.passwordFile);
    sendThroughTwoSignIns();

    awaitAllBookedAndPublished();
    await().until(() -> consumer.health().ready());
    assertThat(members()).isEqualTo(members);
  }

  @Test
  void anImportSignsInWithThemAndAStartWithoutThemNamesTheFile() throws Exception {
    kafka.grantDocumented(user, "An import", out.name, out.group);
    out.sendNumbers(0, 3);
    KafkaDeadLetters.Builder letters =
        KafkaDeadLetters.builder()
            .bootstrapServers(kafka.address())
            .properties(SCRAM)
            .credentials(credentials)
            .topic(out.name);
    assertThat(letters.build().groups()).isEqualTo(Map.of("", 3L));

    Files.delete(secret.passwordFile);
    assertThatThrownBy(letters.build()::groups)
        .hasMessageContaining(secret.passwordFile + " does not exist");
    assertThatThrownBy(() -> start(Protocol.EAGER))
        .hasMessageContaining(secret.passwordFile + " does not exist");
  }

  private BackstopConsumer start(Protocol protocol) throws Exception {
    KafkaDestination receipts =
        KafkaDestination.builder()
            .bootstrapServers(kafka.address())
            .properties(SCRAM)
            .credentials(credentials)
            .topic(out.name)
            .build();
    KafkaSource source =
        protocol
            .source(in)
            .bootstrapServers(kafka.address())
            .properties(SCRAM)
            .credentials(credentials)
            .build();
    MessageHandler<String> handler =
        (message, ctx) -> {
          Rig.BOOKING.handle(message, ctx);
          ctx.publish(receipts, OutgoingMessage.of(message.payload()).withKey("k"));
        };
    BackstopConsumer consumer =
        rig.start(rig.consumer(handler).source(source).publishesTo(receipts));
    sendOne();
    rig.awaitLedger(sent);
    return consumer;
  }

  private void sendOne() throws Exception {
    String payload = "a-" + sent.size();
    sent.add(payload);
    in.send(List.of(in.record("a", payload)));
  }

  private void sendThroughTwoSignIns() {
    await().during(Duration.ofSeconds(6)).untilAsserted(this::sendOne);
  }

  /** A publication whose receipt was lost with its connection may come twice. */
  private void awaitAllBookedAndPublished() {
    rig.awaitLedger(sent);
    try (ManualIntake reader = out.intake().open(out.source().build())) {
      await()
          .untilAsserted(
              () -> assertThat(reader.texts().stream().distinct()).containsExactlyElementsOf(sent));
    }
  }

  private List<String> members() throws Exception {
    return in
        .admin
        .describeConsumerGroups(List.of(in.group))
        .all()
        .get()
        .get(in.group)
        .members()
        .stream()
        .map(MemberDescription::consumerId)
        .toList();
  }

  private void createUser(String name, String password) throws Exception {
    kafka.setPassword(name, password);
    kafka.grantDocumented(name, "A source", in.name, in.group);
    kafka.grantDocumented(name, "A destination", out.name, null);
  }
}
