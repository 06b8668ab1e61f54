package dev.backstop.it.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.TransientException;
import dev.backstop.it.support.Broker;
import dev.backstop.it.support.Rig;
import dev.backstop.it.support.Servers;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Everything a consumer does, through three server connections that it shares by transaction. */
@Tag("pgbouncer")
class PgBouncerTest {
  @Test
  void aConsumerRunsInTransactionModeAndLeavesNoSettingBehind(@TempDir Path directory)
      throws Exception {
    String direct = Servers.createDatabase();
    int port = Loopback.freePort();
    Process pgbouncer = start(directory, port);
    try {
      String url =
          direct.replace(":" + Servers.postgresPort() + "/", ":" + port + "/")
              + "&prepareThreshold=0";
      Rig.await(
          () ->
              Assertions.assertThatCode(() -> PostgresStore.open(url).close())
                  .doesNotThrowAnyException());
      try (Rig rig = new Rig(Broker.KAFKA, url)) {
        List<String> payloads = Rig.payloads(20, 10);
        rig.send(payloads);
        rig.send("bad-1");

        rig.start(
            (message, ctx) -> {
              Rig.BOOKING.handle(message, ctx);
              if (message.payload().startsWith("k1")) {
                ctx.connection();
              }
              if (message.payload().equals("bad-1")
                  || (message.payload().endsWith("-3") && ctx.attempt() == 1)) {
                throw new TransientException("later");
              }
            });
        rig.awaitIdle();

        rig.awaitLedger(payloads);
        assertThat(rig.deadLetters()).containsExactly("bad-1 transient 3");
        assertThat(
                rig.query(
                    "select current_setting('lock_timeout') || current_setting('enable_seqscan')"))
            .containsExactly("0on");
      }
    } finally {
      pgbouncer.destroyForcibly().waitFor();
    }
  }

  private static Process start(Path directory, int port) throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path config =
        Files.writeString(
            directory.resolve("pgbouncer.ini"),
            """
        [databases]
        * = host=127.0.0.1 port=%d user=postgres
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 3
        ignore_startup_parameters = extra_float_digits
        """
                .formatted(Servers.postgresPort(), port));
    List<String> command =
        new ArrayList<>(
            List.of(
                Files.exists(Path.of("/usr/sbin/pgbouncer"))
                    ? "/usr/sbin/pgbouncer"
                    : "pgbouncer"));
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("-u", "nobody"));
    }
    command.add(config.toString());
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(Path.of("target/pgbouncer.log").toFile())
        .start();
  }
}
