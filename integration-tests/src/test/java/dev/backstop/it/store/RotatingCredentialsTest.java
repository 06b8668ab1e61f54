package dev.backstop.it.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.Credentials;
import dev.backstop.MessageHandler;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.ManualSource;
import dev.backstop.it.support.MountedSecret;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A consumer on a server that asks every role but {@code postgres} for its password. */
class RotatingCredentialsTest {
  private static final String FIRST = "hunter2 é\"\\&%+";
  private static final String SECOND = "hunter3";

  private static LocalPostgres postgres;

  private final Rig rig = new Rig(Broker.KAFKA, postgres.createDatabase());
  private final String url = rig.url.replace("?user=postgres", "");
  private final String role = Servers.uniqueName("ledger").replace('-', '_');
  private final ManualSource source = new ManualSource();
  private final List<String> sent = new ArrayList<>();
  private final AtomicInteger attemptsSpent = new AtomicInteger();
  private MountedSecret secret;

  @BeforeAll
  static void startServer(@TempDir Path directory) throws IOException {
    Path rules =
        Files.writeString(
            directory.resolve("hba.conf"),
            "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    for (Path path : List.of(directory, rules)) { // the server may run as another user
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    postgres = LocalPostgres.builder().setting("hba_file", rules.toString()).start();
  }

  @AfterAll
  static void stopServer() {
    postgres.close();
  }

  @BeforeEach
  void mountSecret(@TempDir Path volume) throws IOException {
    createRole(role, FIRST);
    secret = new MountedSecret(volume, role, FIRST);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aConsumerWaitsOutARefusedPasswordAndResumesWhenItsFileCatchesUp() throws IOException {
    PostgresStore store =
        rig.closing(
            store(url + "?user=" + role)
                .credentials(Credentials.fromFile(secret.passwordFile))
                .build());
    BackstopConsumer consumer = start(store);
    sendMore();

    rig.execute("alter role %s password '%s'".formatted(role, SECOND));
    endSessions();
    sendMore();
    Rig.await(
        () -> {
          endSessions(); // one that was signing in with the old password may have been missed
          assertThat(consumer.health().detail())
              .contains("password authentication failed", "update its file")
              .doesNotContain("hunter");
        });
    secret.replace(role, SECOND);
    rig.awaitLedger(sent);

    Files.delete(secret.passwordFile);
    endSessions();
    sendMore();
    rig.awaitLedger(sent);
    Rig.await(() -> assertThat(consumer.health().ready()).isTrue());
    assertThat(attemptsSpent).hasValue(0);
  }

  @Test
  void aNewUserReplacesTheOldOnesConnectionsSoThatItCanBeDropped() throws IOException {
    start(
        rig.closing(
            store(url)
                .credentials(Credentials.fromFiles(secret.userFile, secret.passwordFile))
                .build()));
    sendMore();
    rig.awaitLedger(sent);

    createRole(role + "_next", SECOND);
    secret.replace(role + "_next", SECOND);
    Rig.await(
        () -> {
          sendMore();
          assertThat(rig.query("select pid from pg_stat_activity where usename = ?", role))
              .isEmpty();
        });
    rig.execute("drop owned by " + role);
    rig.execute("drop role " + role);
    sendMore();

    rig.awaitLedger(sent);
    assertThat(attemptsSpent).hasValue(0);
    assertThat(rig.meters.get("backstop.store.outages").counter().count()).isZero();
  }

  @Test
  void aStartThatCouldNotRotateOrSignInIsRefusedWithItsCause() throws IOException {
    Supplier<Credentials> password = Credentials.fromFile(secret.passwordFile);
    Supplier<Credentials> both = Credentials.fromFiles(secret.userFile, secret.passwordFile);
    String libpq = url.replace("jdbc:postgresql://", "postgres://" + role + "%s@");

    assertRefused(store(url + "?password=hunter2").credentials(both), "Remove it from the URL");
    assertRefused(
        store(libpq.formatted(":hunter2")).credentials(password), "Remove it from the URL");
    assertRefused(store(url + "?user=" + role).credentials(both), "Keep one");
    assertRefused(store(libpq.formatted("")).credentials(both), "Keep one");
    assertRefused(store(url).user(role).credentials(both), "Keep one");
    assertRefused(store(url).password("hunter2").credentials(both), "both set");
    assertRefused(
        PostgresStore.builder().dataSource(rig.store.dataSource().orElseThrow()).credentials(both),
        "signs in by itself");

    store(libpq.formatted("")).credentials(password).build().close();
    secret.replace(role, "hunter4");
    assertRefused(store(url).credentials(both), "password authentication failed");
    secret.replace(role, "");
    assertRefused(store(url).credentials(both), secret.passwordFile + " is empty");
  }

  private static void assertRefused(PostgresStore.Builder store, String words) {
    assertThatThrownBy(store::build).hasMessageContaining(words).hasMessageNotContaining("hunter");
  }

  private static PostgresStore.Builder store(String url) {
    return PostgresStore.builder()
        .url(url)
        .migrations(Migrations.VALIDATE)
        .connectionTimeout(Duration.ofSeconds(1));
  }

  /** Half of the keys write on a connection of the handler's own. */
  private BackstopConsumer start(PostgresStore store) {
    MessageHandler<String> handler =
        (message, ctx) -> {
          attemptsSpent.addAndGet(ctx.attempt() - 1);
          if (Rig.keyOf(message.payload()).hashCode() % 2 == 0) {
            Rig.BOOKING.handle(message, ctx);
            return;
          }
          try (PreparedStatement insert = ctx.connection().prepareStatement(Rig.BOOK)) {
            insert.setString(1, message.payload());
            insert.execute();
          }
        };
    return rig.start(rig.consumer(handler).source(source).store(store));
  }

  private void sendMore() {
    String[] payloads =
        IntStream.range(0, 10)
            .mapToObj(key -> "k" + key + "-" + sent.size())
            .toArray(String[]::new);
    sent.addAll(List.of(payloads));
    source.handKeyed(payloads);
  }

  private void createRole(String name, String password) {
    rig.execute("create role %s login password '%s'".formatted(name, password));
    rig.execute("grant usage on schema backstop to " + name);
    rig.execute("grant all on all tables in schema backstop, public to " + name);
  }

  /** As the pool itself does with each connection within half an hour. */
  private void endSessions() {
    rig.query("select pg_terminate_backend(pid) from pg_stat_activity where usename = ?", role);
  }
}
