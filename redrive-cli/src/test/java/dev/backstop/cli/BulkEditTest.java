package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.PermanentException;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.triage.EditPreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.PayloadEditor;
import dev.backstop.triage.Triage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Selecting dead letters by their payloads, and repairing many at once. */
class BulkEditTest {
  private static final String EDIT = "edit --consumer ledger --yes --reason repair ";

  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @BeforeEach
  void failWithoutCurrency() {
    shop.start(
        "ledger",
        builder ->
            builder.handler(
                (message, ctx) -> {
                  if (!message.payload().contains("JPY")) {
                    throw new PermanentException("no currency");
                  }
                  ctx.writeOnCommit("insert into ledger values (?)", message.payload());
                }));
    shop.send(order(1, "c55"), order(2, "c7"), "not JSON", order(3, "c55")).awaitDeadLetters(4);
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void whereSelectsForEveryCommandAndStaysOutOfTheAuditTrail() {
    String kim = " --where customer.id=c55";
    List<String> ids = cli.ok("list --json" + kim).each("id");
    assertThat(ids).hasSize(2);
    assertThat(cli.ok(cli.ok("list --limit 1" + kim).suggestion("list") + " --json").each("id"))
        .containsExactly(ids.get(1));
    assertThat(cli.ok("list --json --where n=3" + kim).lines()).hasSize(1);
    assertThat(cli.ok("causes --json" + kim).each("count")).containsExactly("2");
    assertThat(cli.ok("export" + kim).each("id")).isEqualTo(ids);

    cli.typing("y\n").ok("mark-fixed --reason deployed" + kim);
    assertThat(cli.ok("redrive --dry-run --json --where n=3").each("selected"))
        .containsExactly("1");
    cli.ok("erase --yes --reason asked" + kim);

    assertThat(cli.ok("list --json").each("id")).hasSize(2).doesNotContainAnyElementsOf(ids);
    assertThat(cli.ok("audit").out()).contains("customer.id").doesNotContain("c55");
  }

  @Test
  void aPatchIsPreviewedAppliedUnderOneAuditEntryAndRedriven() {
    String patch = "--patch '{\"currency\":\"JPY\"}'";
    assertThat(cli.ok(EDIT + patch + " --dry-run").out())
        .contains(
            "edits 3 dead letters, and leaves 1",
            "+ ",
            "\"currency\":\"JPY\"",
            "not a JSON object");
    assertNothingEdited();
    assertThat(cli.ok("audit --json").each("action")).containsExactly("view");

    cli.ok(cli.ok(EDIT + patch).suggestion("redrive") + " --yes");

    assertThat(shop.ledger())
        .hasSize(3)
        .contains("{\"n\":2,\"amount\":10.50,\"customer\":{\"id\":\"c7\"},\"currency\":\"JPY\"}");
    assertThat(cli.ok("audit --json").lines())
        .filteredOn(entry -> entry.get("action").asText().equals("edit"))
        .singleElement()
        .satisfies(entry -> assertThat(entry.get("count").asInt()).isEqualTo(3));
    assertThat(
            shop.column(
                "select count(*) from backstop.edit join ledger on sha256_after = sha256(entry::bytea)"
                    + " where sha256_before = sha256(replace(entry, ',\"currency\":\"JPY\"', '')::bytea)"))
        .containsExactly("3");
    String gone = shop.column("select min(message_id) from backstop.edit").get(0);
    assertThat(cli.ok("audit --id " + gone).out()).contains("SHA-256", "kafka:" + shop.topic);
  }

  @Test
  void aProgramThatFailsHangsOrWritesNothingChangesNothing() {
    String failsOnTheLast =
        "p=$(cat); case $p in *3,*) echo no good >&2; exit 3;; esac; echo $p | sed s/c55/JPY/";
    cli.run(EDIT + "--through", failsOnTheLast).fails(ExitCode.INVALID, "exited with 3", "no good");
    cli.run(EDIT + "--timeout 200ms --through", "sleep 60; cat")
        .fails(ExitCode.INVALID, "--timeout");
    cli.run(EDIT + "--through", "true").fails(ExitCode.INVALID, "wrote nothing");
    cli.run(EDIT + "--through", "yes").fails(ExitCode.INVALID, "16 MiB");
    cli.run(EDIT + "--through", "no-such-program").fails(ExitCode.INVALID, "exited with 127");
    assertNothingEdited();

    assertThat(cli.ok(EDIT + "--json --through", "sed s/c55/JPY/").each("changed"))
        .containsExactly("2");
  }

  @Test
  void aProgramThatTurnsJsonIntoSomethingElseChangesNothing() {
    cli.run(EDIT + "--through", "echo nonsense").fails(ExitCode.INVALID, "not JSON");

    assertNothingEdited();
  }

  @Test
  void aProgramThatOverrunsLeavesNoBackgroundJob(@TempDir Path directory) throws IOException {
    Path pid = directory.resolve("pid");

    cli.run(EDIT + "--timeout 1s --through", "sleep 20 & echo $! > '" + pid + "'; cat")
        .fails(ExitCode.INVALID, "--timeout");

    long job = Long.parseLong(Files.readString(pid).strip());
    Awaitility.await()
        .until(() -> ProcessHandle.of(job).flatMap(each -> each.info().command()).isEmpty());
  }

  @Test
  void anErasureMatchesTheOriginalOfAnEditAndCountsWhatItCouldNotRead() {
    cli.ok(EDIT + "--where n=2 --patch '{\"customer\":{\"id\":\"c8\"}}'");
    assertThat(cli.ok("list --json --where customer.id=c7").lines()).isEmpty();

    Cli.Output erased = cli.ok("erase --json --yes --reason asked --where customer.id=c7");

    assertThat(erased.each("changed")).containsExactly("1");
    assertThat(erased.err()).contains("1 message could not be read");
    assertThat(cli.ok("erase --json --parked --yes --reason asked --where n=9").err())
        .contains("1 message could not be read");
  }

  @Test
  void whatIsStoredIsWhatWasPreviewedOrNothing() {
    try (PostgresStore store = PostgresStore.open(shop.url)) {
      Triage triage = store.triage();
      Operator operator = triage.as("oncall");
      AtomicInteger runs = new AtomicInteger();
      PayloadEditor neverTheSame = payload -> ("run " + runs.incrementAndGet()).getBytes(UTF_8);
      long last = triage.list(Filter.all(), 0, 10).items().get(3).id();

      try (EditPreview preview = triage.previewEdit(Filter.all(), neverTheSame)) {
        operator.edit(last, "by a colleague".getBytes(UTF_8), "a typo");
        assertThatThrownBy(() -> operator.edit(preview, "repair"))
            .hasMessageContainingAll("nothing was changed", "dead letter " + last);
      }
      assertThat(cli.ok("list --json").each("edited")).containsOnlyOnce("true");

      try (EditPreview preview = triage.previewEdit(Filter.all(), neverTheSame)) {
        shop.send("a later one").awaitDeadLetters(5);
        assertThat(operator.edit(preview, "repair")).isEqualTo(4);
      }
      assertThat(triage.payload(last).edited()).asString().isEqualTo("run 8");
      assertThat(triage.editsOf(last).get(0).sha256Before())
          .isEqualTo(triage.editsOf(last).get(1).sha256After());
    }
  }

  private void assertNothingEdited() {
    assertThat(cli.ok("list --json").each("edited")).containsOnly("false");
    assertThat(cli.ok("audit --json").each("action")).doesNotContain("edit");
  }

  private static String order(int number, String customer) {
    return "{\"n\":%d,\"amount\":10.50,\"customer\":{\"id\":\"%s\"}}".formatted(number, customer);
  }
}
