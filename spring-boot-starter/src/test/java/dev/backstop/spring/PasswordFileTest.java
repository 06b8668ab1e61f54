package dev.backstop.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.backstop.testkit.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** On a server that asks every role but {@code postgres} for its password. */
class PasswordFileTest {
  @TempDir static Path directory;
  private static LocalPostgres postgres;
  private static JdbcTemplate admin;

  private final String url = postgres.createDatabase().replace("?user=postgres", "");
  private final Path password = directory.resolve("password");

  @BeforeAll
  static void startServer() throws IOException {
    Path rules =
        Files.writeString(
            directory.resolve("hba.conf"),
            "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    for (Path path : List.of(directory, rules)) { // the server may run as another user
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    postgres = LocalPostgres.builder().setting("hba_file", rules.toString()).start();
    admin = new JdbcTemplate(new DriverManagerDataSource(postgres.jdbcUrl()));
    admin.execute("create role shop superuser login; create role next superuser login");
  }

  @AfterAll
  static void stopServer() {
    postgres.close();
  }

  @Test
  void theApplicationsPoolFollowsThePassword() throws IOException {
    setPassword("shop", "hunter2");
    app(url + "?user=shop")
        .run(
            context -> {
              setPassword("shop", "hunter3");
              context.getBean(HikariDataSource.class).getHikariPoolMXBean().softEvictConnections();

              awaitUser(context.getBean(JdbcTemplate.class), "shop");
            });
  }

  @Test
  void anotherUserReplacesThePoolsConnections() throws IOException {
    setPassword("shop", "hunter2");
    Path user = Files.writeString(directory.resolve("user"), "shop\n");
    app(url)
        .withPropertyValues("backstop.store.user-file=" + user)
        .run(
            context -> {
              setPassword("next", "hunter3");
              Files.writeString(user, "next\n");

              awaitUser(context.getBean(JdbcTemplate.class), "next");
            });
  }

  @Test
  void aSecondPasswordOrNoUserIsRefused() throws IOException {
    setPassword("shop", "hunter2");
    assertRefused(app(url + "?user=shop&password=hunter2"), "has a password too");
    assertRefused(
        app(url + "?user=shop").withPropertyValues("spring.datasource.password=hunter2"),
        "has a password too");
    assertRefused(app(url), "exactly one user");
  }

  private ApplicationContextRunner app(String database) {
    return App.on(database).withPropertyValues("backstop.store.password-file=" + password);
  }

  private void setPassword(String role, String text) throws IOException {
    admin.execute("alter role %s password '%s'".formatted(role, text));
    Files.writeString(password, text + "\n");
  }

  private static void awaitUser(JdbcTemplate jdbc, String user) {
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> jdbc.queryForObject("select current_user", String.class), user::equals);
  }

  private static void assertRefused(ApplicationContextRunner app, String words) {
    app.run(
        context ->
            assertThat(context)
                .getFailure()
                .hasMessageContaining(words)
                .hasMessageNotContaining("hunter"));
  }
}
