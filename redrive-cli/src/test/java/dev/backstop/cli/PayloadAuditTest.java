package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.postgres.PostgresStore;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.triage.TriageException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the audit trail records of those who read payloads with the commands. */
class PayloadAuditTest {
  /** One more than an export writes at a time. */
  private static final int DEAD = 1001;

  private static final long PARKED = 1002;
  private static final long REFUND = 1003;

  private static LocalPostgres postgres;
  private static Cli cli;

  @BeforeAll
  static void start() throws SQLException {
    postgres = LocalPostgres.start();
    PostgresStore.open(postgres.jdbcUrl()).close();
    cli = at(postgres.jdbcUrl());
    execute(
        """
        insert into backstop.consumer (name, ordering, when_overtaken, retention, replay_window, max_redrives)
        select name, 'key', 'unsafe', '14 days', '7 days', 3 from unnest(array['ledger', 'refunds']) name;
        insert into backstop.message
          (consumer_id, state, origin_hash, key_hash, origin, key, payload, headers, timestamp,
           kind, cause, summary, reason, failed_at)
        select case n when 1003 then 2 else 1 end, case n when 1002 then 'parked' else 'dead' end,
               gen_random_uuid(), gen_random_uuid(), 'kafka:payments/0@' || n, 'account-1',
               '{"card":"card-4111"}', '', 0, 'permanent', '3fa9c1d2', 'it failed', 'it failed', now()
        from generate_series(1, 1003) n;
        insert into backstop.key (hash, consumer_id) select key_hash, consumer_id from backstop.message;
        create role reader login;
        create role recorded login;
        create role half_granted login;
        grant usage on schema backstop to reader, recorded, half_granted;
        grant select on all tables in schema backstop to reader, recorded, half_granted;
        grant insert on backstop.audit, backstop.audit_batch to recorded;
        grant insert on backstop.audit to half_granted""");
  }

  @BeforeEach
  void emptyTheTrail() throws SQLException {
    execute("delete from backstop.audit_batch; delete from backstop.audit");
  }

  @AfterAll
  static void stop() {
    postgres.close();
  }

  @Test
  void showIsRecordedOnlyWhenItShowsThePayload() {
    for (long id : List.of(1L, PARKED)) {
      cli.ok("show --trace", id);
      cli.ok("show --payload --json", id);
      cli.ok("show --raw --operator kim", id);
    }
    cli.run("show --payload 9999").exits(ExitCode.NOT_FOUND);

    assertThat(trail())
        .containsExactly(
            "kim view ledger 1 ids=[1002] redrive-cli show --raw",
            "oncall view ledger 1 ids=[1002] redrive-cli show --payload",
            "kim view ledger 1 ids=[1] redrive-cli show --raw",
            "oncall view ledger 1 ids=[1] redrive-cli show --payload");
  }

  @Test
  void anExportIsOneEntryForEachConsumerAndQuotesNothing() {
    cli.ok("export --key nobody");
    assertThat(cli.ok("export --key account-1 --where card=card-4111").lines()).hasSize(DEAD + 1);
    cli.ok("export --parked");

    assertThat(trail())
        .hasSize(3)
        .anyMatch(entry -> entry.startsWith("oncall export ledger 1001 key=(9 bytes) where:card"))
        .anyMatch(entry -> entry.startsWith("oncall export refunds 1 "))
        .contains("oncall export ledger 1 parked all redrive-cli export")
        .noneMatch(entry -> entry.contains("card-4111") || entry.contains("account-1"));
    for (long id : List.of(1L, (long) DEAD, PARKED, REFUND)) {
      assertThat(cli.ok("audit --json --id", id).each("action")).containsExactly("export");
    }
  }

  @Test
  void aCsvExportIsRecordedSinceReasonsMayQuotePayloads() {
    cli.ok("export --csv --key nobody");
    cli.ok("export --csv --consumer ledger");

    assertThat(trail())
        .containsExactly("oncall view ledger 1001 ids=(1001) redrive-cli export --csv");
    assertThat(as("half_granted").run("export --csv").out()).doesNotContain("it failed");
  }

  @Test
  void aProgramGetsNoPayloadBeforeAllAreRecorded(@TempDir Path directory) {
    Path copy = directory.resolve("copy");
    String edit = "edit --id 1,2,3,4,5 --dry-run --through";

    as("half_granted").run(edit, "tee " + copy).fails(ExitCode.REFUSED, "permission denied");
    assertThat(copy).doesNotExist();

    cli.ok(edit, "tee " + copy);
    assertThat(copy).content().contains("card-4111");
    assertThat(trail())
        .containsExactly(
            "oncall view ledger 5 ids=[1, 2, 3, 4, 5] redrive-cli edit, given to its program");
  }

  @Test
  void aRoleThatMayOnlyAddToTheTrailIsRecordedEvenInTheDriversSimpleMode() {
    Cli recorded = as("recorded&preferQueryMode=simple");
    recorded.ok("show --raw 1");
    recorded.ok("export --consumer ledger");

    assertThat(cli.ok("audit --json").each("count")).containsExactly("1", "1000", "1");
    assertThat(cli.ok("audit --json").each("databaseUser")).containsOnly("recorded");
  }

  @Test
  void readingStillWorksWhereNothingCanBeWritten() {
    try (LocalPostgres standby = postgres.startStandby()) {
      for (Cli reader :
          List.of(
              as("reader"),
              at(postgres.jdbcUrl() + "&options=-c%20default_transaction_read_only=on"),
              at(standby.jdbcUrl()))) {
        assertThat(reader.ok("show --payload 1").out()).contains("card-4111");
        assertThat(reader.ok("export --consumer refunds").out()).contains("card-4111");
        assertThat(reader.ok("export --csv --consumer refunds").out()).contains("it failed");
      }
    }
    assertThat(trail()).isEmpty();
  }

  @Test
  void noPayloadIsPrintedIfItsEntryFails() {
    for (String command :
        List.of(
            "show --payload 1",
            "show --raw 1",
            "show --payload --json 1002",
            "export",
            "export --parked")) {
      Cli.Output output = as("half_granted").run(command);
      output.fails(ExitCode.REFUSED, "permission denied");
      assertThat(output.out()).as(command).isEmpty();
    }
  }

  @Test
  void aViewingOfAMessageThatHasGoneFailsRatherThanGoUnrecorded() {
    try (PostgresStore store = PostgresStore.open(postgres.jdbcUrl())) {
      assertThatThrownBy(() -> store.triage().as("kim").recordViewing(List.of(1L, 9999L), "a tool"))
          .isInstanceOf(TriageException.class)
          .hasMessageContaining("9999 is no longer stored");
    }
  }

  private static List<String> trail() {
    return cli.ok("audit --json").lines().stream()
        .map(
            entry ->
                String.join(
                    " ",
                    List.of("operator", "action", "consumer", "count", "detail", "reason").stream()
                        .map(field -> entry.get(field).asText())
                        .toList()))
        .toList();
  }

  private static Cli as(String role) {
    return at(postgres.jdbcUrl().replace("user=postgres", "user=" + role));
  }

  private static Cli at(String url) {
    return Cli.withoutDatabase().with("BACKSTOP_DB_URL", url);
  }

  private static void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(postgres.jdbcUrl())) {
      connection.createStatement().execute(sql);
    }
  }
}
