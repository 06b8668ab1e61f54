package dev.backstop.service;

import static dev.backstop.service.Servers.await;
import static dev.backstop.service.Servers.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopException;
import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.internal.FaultProxy;
import dev.backstop.triage.Filter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleTest {
  @Test
  void runsOnBothBrokersWithTheDocumentedRightsAndLivesThroughAnOutage(@TempDir Path directory)
      throws Exception {
    Example example = new Example();
    List<String> grants = documentedSql();
    // Like the administrator of a managed database, who is no superuser.
    sql(
        example.url,
        """
        create role administrator login createdb createrole;
        do $$ begin
          execute format('alter database %I owner to administrator', current_database());
        end $$""");
    sql(as("administrator", example.url), grants.get(0));
    PostgresStore.open(as("backstop_owner", example.url)).close();
    sql(example.url, grants.get(1));

    try (FaultProxy proxy = FaultProxy.start(Servers.POSTGRES.port());
        ServiceProcess service =
            example.start(directory, proxy.jdbcUrl(as("ledger", example.url)));
        PostgresStore onCall = open(as("on_call", example.url));
        PostgresStore viewer = open(as("viewer", example.url))) {
      service.awaitReady();
      example.payByCard("EUR", List.of("a", "a"));
      example.payByBank("EUR", "b");
      example.payByBank("CHF", "c");
      await(() -> assertThat(viewer.triage().list(Filter.all(), 0, 10).items()).hasSize(1));
      await(() -> assertThat(example.ledger()).containsExactly("a", "b"));
      assertThatThrownBy(() -> viewer.triage().as("viewer").discard(Filter.all(), "no right"))
          .isInstanceOf(BackstopException.class);

      example.acceptEveryCurrency();
      Servers.markFixedAndRedrive(onCall.triage(), "bank-payments");
      await(() -> assertThat(example.ledger()).containsExactly("a", "b", "c"));
      assertThat(service.log("permission denied")).isEmpty();

      proxy.refuse();
      proxy.resetAll();
      await(() -> assertThat(service.get("/health/ready").statusCode()).isEqualTo(503));
      assertThat(service.get("/health/live").statusCode()).isEqualTo(200);
      example.payByCard("EUR", List.of("d"));
      proxy.heal();
      service.awaitReady();
      await(() -> assertThat(example.ledger()).containsExactly("a", "b", "c", "d"));

      service.sigterm();
      assertThat(service.exitStatus()).isZero();
    }
  }

  private static List<String> documentedSql() throws IOException {
    return Pattern.compile("(?s)```sql\n(.*?)```")
        .matcher(Files.readString(Servers.ROOT.resolve("docs/production.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static String as(String role, String url) {
    return url.replace("user=postgres", "user=" + role);
  }

  private static PostgresStore open(String url) {
    return PostgresStore.builder().url(url).migrations(Migrations.VALIDATE).build();
  }
}
