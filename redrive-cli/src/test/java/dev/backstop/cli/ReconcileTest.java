package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.backstop.triage.Triage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("lengthy")
class ReconcileTest {
  private static final String RECONCILE = "reconcile --consumer ledger --since 1h";

  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @AfterEach
  void close() {
    shop.close();
  }

  /** Leaves the group's offset past these records, and the store as if they had never come. */
  private void lose(int records) {
    shop.start().sendMany("lost", records).awaitLedger(records).stop();
    shop.execute("truncate backstop.inbox, ledger");
    shop.start();
  }

  @Test
  void followingTheSuggestionsRestoresTheMissingAndNothingElse() {
    lose(3);
    shop.send("fine 1", "fine 2", "bug").awaitLedger(2).awaitDeadLetters(1);

    Cli.Output found = cli.run(RECONCILE + " --wait").exits(ExitCode.REDRIVE_INCOMPLETE);
    assertThat(found.out())
        .contains("2  done", "1  dead", "3  missing", "3 of 6 records are missing.")
        .contains(origin(0), origin(1), origin(2))
        .doesNotContain(origin(3));

    Cli.Output repaired = cli.run(found.suggestion("reconcile")).exits(1);
    assertThat(repaired.out()).contains("stored 3 dead letters", "calls may have been made");
    cli.ok(repaired.suggestion("approve").replace("...", "checked") + " --yes");
    cli.ok(repaired.suggestion("redrive") + " --yes");
    assertThat(shop.ledger())
        .containsExactlyInAnyOrder("lost 0", "lost 1", "lost 2", "fine 1", "fine 2");

    JsonNode account = cli.ok(RECONCILE + " --wait --json").json();
    assertThat(
            Stream.of(
                    "done parked dead discarded expired ignored pending unverifiable missing"
                        .split(" "))
                .map(field -> account.required(field).numberValue()))
        .containsExactly(5, 0, 1, 0, 0, 0, 0, 0, 0);
    assertThat(account.get("state").asText()).isEqualTo("finished");
  }

  @Test
  void theJsonNamesMoreMissingRecordsThanAPageHolds() {
    int records = Triage.MAX_PAGE + 1;
    lose(records);

    JsonNode account = cli.run(RECONCILE + " --wait --json").exits(1).json();

    assertThat(account.get("missingOrigins").valueStream().map(JsonNode::asText).toList())
        .isEqualTo(IntStream.range(0, records).mapToObj(this::origin).toList());
    assertThat(cli.ok("replays", account.get("id")).out())
        .contains("These are the first 20", origin(19))
        .doesNotContain(origin(20));
  }

  @Test
  void oneThatHasNotFinishedGivesNoAnswer() {
    shop.start().send("fine").awaitLedger(1);
    Cli.Output started = cli.ok(RECONCILE + " --json");
    assertThat(started.json().required("missing").isNull()).isTrue();
    assertThat(started.err()).contains("there is no answer yet");
    String id = started.json().get("id").asText();
    cli.ok("replays --wait", id);
    shop.stop();
    shop.execute("update backstop.redrive set state = 'running', ended_at = null");

    JsonNode unfinished = cli.ok("replays --json", id).json();
    assertThat(Stream.of("done", "missing", "missingOrigins").map(unfinished::required))
        .allMatch(JsonNode::isNull);
    assertThat(cli.ok("replays", id).out())
        .contains("no account until it has finished", "none is alive")
        .doesNotContain("missing");

    assertThat(cli.ok("cancel --yes", id).out())
        .contains("Reconciliation " + id, "proves nothing")
        .doesNotContain("accounted for", "dead letters");
    cli.run("replays --wait", id).exits(ExitCode.REDRIVE_INCOMPLETE);
    cli.run("replays --unprocessed", id).fails(ExitCode.INVALID, "missing records");
    cli.run(RECONCILE).fails(ExitCode.REFUSED, "ledger");
  }

  private String origin(int offset) {
    return "kafka:" + shop.topic + "/0@" + offset;
  }
}
