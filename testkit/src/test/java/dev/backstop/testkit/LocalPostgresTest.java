package dev.backstop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalPostgresTest {
  @Test
  void commitsSurviveStopAndKill() throws Exception {
    try (LocalPostgres postgres = LocalPostgres.builder().durable(true).start()) {
      String url = postgres.createDatabase();
      assertThat(Sql.value(url, "show fsync")).isEqualTo("on");
      assertThat(Sql.value(url, "show listen_addresses")).isEqualTo("127.0.0.1");
      Sql.execute(url, "create table t as select 1 as n");

      postgres.stop();
      assertThatThrownBy(() -> Sql.value(url, "select 1")).isInstanceOf(SQLException.class);
      postgres.restart();
      Sql.execute(url, "insert into t values (2)");
      postgres.kill();
      assertThatThrownBy(() -> Sql.value(url, "select 1")).isInstanceOf(SQLException.class);
      postgres.restart();

      assertThat(Sql.value(url, "select sum(n) from t")).isEqualTo("3");
    }
  }

  @Test
  void synchronousStandbyTakesOverWithEveryCommit() throws Exception {
    try (LocalPostgres primary = LocalPostgres.start();
        LocalPostgres standby = primary.startStandby()) {
      Sql.execute(primary.jdbcUrl(), "alter system set synchronous_standby_names = '*'");
      Sql.execute(primary.jdbcUrl(), "select pg_reload_conf()");
      String inSync = "select count(*) from pg_stat_replication where sync_state = 'sync'";
      await().atMost(ofMinutes(1)).until(() -> Sql.value(primary.jdbcUrl(), inSync).equals("1"));
      Sql.execute(primary.jdbcUrl(), "create table t as select 7 as n");

      primary.kill();
      Sql.execute(standby.jdbcUrl(), "select pg_promote()");

      assertThat(Sql.value(standby.jdbcUrl(), "update t set n = n + 1 returning n")).isEqualTo("8");
    }
  }

  @Test
  void badSettingIsNamed() {
    assertThatThrownBy(() -> LocalPostgres.builder().setting("shared_bufers", "1GB").start())
        .hasMessageContaining("shared_bufers");
  }

  @Test
  void closeLeavesNothingBehind() throws Exception {
    LocalPostgres postgres = LocalPostgres.start();
    Path data = Path.of(Sql.value(postgres.jdbcUrl(), "show data_directory"));
    ProcessHandle server = serverIn(data);
    assertThatThrownBy(() -> LocalPostgres.builder().port(postgres.port()).start())
        .hasMessageContaining(postgres.port() + ": the port is in use");

    postgres.close();

    assertThat(server.isAlive()).isFalse();
    assertThat(data.getParent()).doesNotExist();
    assertThatThrownBy(postgres::restart).hasMessageContaining("closed");
  }

  @ParameterizedTest(name = "forcibly: {0}")
  @ValueSource(booleans = {false, true})
  void endedJvmLeavesNothingBehind(boolean forcibly) throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Forgetful.class.getName())
            .start();
    try {
      String url = jvm.inputReader(UTF_8).readLine();
      Path data = Path.of(Sql.value(url, "show data_directory"));

      assertThat(forcibly ? jvm.toHandle().destroyForcibly() : jvm.toHandle().destroy()).isTrue();
      jvm.waitFor();

      if (forcibly) {
        await().atMost(ofMinutes(1)).until(() -> Files.notExists(data.getParent()));
      }
      assertThat(data.getParent()).doesNotExist();
      assertThatThrownBy(() -> Sql.value(url, "select 1")).hasMessageContaining("refused");
    } finally {
      jvm.destroyForcibly();
    }
  }

  private static ProcessHandle serverIn(Path data) throws Exception {
    long pid = Long.parseLong(Files.readAllLines(data.resolve("postmaster.pid")).get(0));
    return ProcessHandle.of(pid).orElseThrow();
  }

  /** Starts a server and never closes it. */
  static final class Forgetful {
    public static void main(String[] args) throws Exception {
      System.out.println(LocalPostgres.start().jdbcUrl());
      System.in.readAllBytes();
    }

    private Forgetful() {}
  }
}
