package dev.backstop.it.kafka;

import static dev.backstop.it.support.ManualIntake.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.internal.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;

/**
 * A broker that denies whatever no ACL allows. Backstop signs in with SCRAM, again every few
 * seconds; the test's own clients use the plaintext listener, where they may do anything.
 */
public final class SecuredKafka implements AutoCloseable {
  /** Users whose name starts with this are treated as by a broker before 2.8. */
  static final String ON_OLD_BROKER = "old";

  static final String PASSWORD = "right";

  private final int saslPort = Loopback.freePort();
  private final LocalKafka kafka;
  private final Admin admin;

  SecuredKafka() {
    int plain = Loopback.freePort();
    kafka =
        LocalKafka.builder()
            .port(plain)
            .property("listeners", "SASL_PLAINTEXT://" + address())
            .property(
                "advertised.listeners",
                "PLAINTEXT://%s:%d,SASL_PLAINTEXT://%s".formatted(Loopback.HOST, plain, address()))
            .property("sasl.enabled.mechanisms", "SCRAM-SHA-512")
            .property(
                "listener.name.sasl_plaintext.scram-sha-512.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;")
            .property("connections.max.reauth.ms", "3000")
            .property("authorizer.class.name", AuthorizerOfTwoAges.class.getName())
            .property("super.users", "User:ANONYMOUS")
            .start();
    admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()));
  }

  /** Kafka's authorizer. Since 2.8, writing to any topic implies {@code IdempotentWrite}. */
  public static final class AuthorizerOfTwoAges extends StandardAuthorizer {
    @Override
    public AuthorizationResult authorizeByResourceType(
        AuthorizableRequestContext request, AclOperation operation, ResourceType type) {
      return request.principal().getName().startsWith(ON_OLD_BROKER)
          ? AuthorizationResult.DENIED
          : super.authorizeByResourceType(request, operation, type);
    }
  }

  String address() {
    return Loopback.HOST + ":" + saslPort;
  }

  TestTopic newTopic() {
    return new TestTopic(kafka.bootstrapServers(), 1, Map.of());
  }

  static Map<String, String> signIn(String user) {
    return Map.of(
        "security.protocol", "SASL_PLAINTEXT",
        "sasl.mechanism", "SCRAM-SHA-512",
        "sasl.jaas.config",
            "org.apache.kafka.common.security.scram.ScramLoginModule required"
                + " username=\"%s\" password=\"%s\";".formatted(user, PASSWORD));
  }

  void setPassword(String user, String password) throws Exception {
    var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    admin
        .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, scram, password)))
        .all()
        .get();
  }

  /** Grants what the manual lists for {@code purpose}, and nothing more. */
  void grantDocumented(String user, String purpose, String topic, String group) throws Exception {
    List<String[]> rows = documentedAcls(purpose);
    assertThat(rows).as("the ACLs for '%s' in docs/kafka.md", purpose).isNotEmpty();
    for (String[] row : rows) {
      ResourceType type = ResourceType.fromString(row[1].split(" ")[0].replace(":", ""));
      String name =
          switch (type) {
            case TOPIC -> topic;
            case GROUP -> group;
            default -> Resource.CLUSTER_NAME;
          };
      String operation = row[2].replace("`", "").replaceAll("(?<=.)(?=[A-Z])", "_");
      grant(user, AclOperation.fromString(operation), type, name);
    }
  }

  private static List<String[]> documentedAcls(String purpose) throws IOException {
    List<String[]> rows = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("../docs/kafka.md"))) {
      if (line.startsWith("| " + purpose + " | ")) {
        rows.add(line.substring(2).split(" \\| ?"));
      }
    }
    return rows;
  }

  /** Returns once the broker knows of it, and so of every earlier change too. */
  void grant(String user, AclOperation operation, ResourceType type, String name) throws Exception {
    AclBinding acl =
        new AclBinding(
            new ResourcePattern(type, name, PatternType.LITERAL),
            new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
    admin.createAcls(List.of(acl)).all().get();
    AclBindingFilter same = acl.toFilter();
    await().until(() -> !admin.describeAcls(same).values().get().isEmpty());
  }

  @Override
  public void close() {
    admin.close();
    kafka.close();
  }
}
