package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RedriveTest {
  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void followingTheSuggestionsReplaysTheSafeOnesOfOneCauseAndNothingElse() {
    shop.start()
        .sendMany("bug", 15)
        .sendMany("down", 2)
        .sendKeyed("k", "bug overtaken")
        .sendKeyed("k", "fine");
    shop.awaitDeadLetters(18).awaitLedger(1).fix();
    Cli person = cli.with("NO_COLOR", "1");

    Cli.Output marked =
        person.typing("deployed 4.2.1\ny\n").ok(cli.ok("causes").suggestion("mark-fixed"));
    Cli.Output redriven = person.typing("y\n").ok(marked.suggestion("redrive"));

    assertThat(redriven.out())
        .contains(
            "replay 15, leave 1",
            "1 overtaken",
            "Replay 15 dead letters? [y/N]",
            "\r",
            "% ",
            "finished",
            "15  processed");
    assertThat(shop.ledger())
        .hasSize(16)
        .doesNotHaveDuplicates()
        .doesNotContain("bug overtaken", "down 0");
    assertThat(cli.ok("list --json").lines()).hasSize(3);
    Cli.Output audit = cli.ok("audit --json");
    assertThat(audit.each("action")).containsExactly("redrive", "mark-fixed");
    assertThat(audit.each("reason")).contains("deployed 4.2.1");
    assertThat(audit.each("operator")).containsOnly("oncall");
    assertThat(cli.ok("runs --json").out()).isEqualTo(cli.ok("redrives --json").out());
    assertThat(cli.ok("redrives").out())
        .containsPattern("ledger +finished .* 15 +15 +0 +0 +oncall");
  }

  @Test
  void aBugWronglyMarkedFixedStopsAfterTheCanary() {
    shop.start().sendMany("bug", 60).awaitDeadLetters(60);
    cli.ok("mark-fixed --consumer ledger --yes --reason hopefully");
    int before = shop.runs.get();

    JsonNode run =
        cli.run("redrive --canary 5 --yes --wait --json")
            .exits(ExitCode.REDRIVE_INCOMPLETE)
            .json()
            .get("run");

    assertThat(run.get("state").asText()).isEqualTo("stopped");
    assertThat(Stream.of("processed", "failed", "pending").map(name -> run.get(name).intValue()))
        .containsExactly(0, 5, 55);
    assertThat(shop.runs.get() - before).isEqualTo(5);
    assertThat(cli.ok("runs " + run.get("id")).out())
        .contains("stopped", "Why:", "canary", "55  not reached");
  }

  @Test
  void nothingRunsWithoutAYes() {
    shop.start().send("down 1", "bug 1").awaitDeadLetters(2).fix();

    JsonNode plan = cli.ok("redrive --dry-run --json").json();
    assertThat(plan.fieldNames())
        .toIterable()
        .containsExactly("consumer", "selected", "left", "leftBecause", "liveInstances", "run");
    assertThat(plan.at("/leftBecause/0/label").asText()).isEqualTo("needs-fix");
    cli.reading("y\n".getBytes(UTF_8))
        .run("redrive")
        .fails(ExitCode.REFUSED, "no terminal", "--yes");
    cli.typing("n\n").run("redrive").fails(ExitCode.REFUSED, "Nothing was changed");
    Cli.Output unanswered = cli.typing("").run("redrive --json").exits(ExitCode.REFUSED);
    assertThat(unanswered.out()).isEmpty();
    assertThat(unanswered.err()).contains("replay 1, leave 1", "[y/N]");
    assertThat(cli.run("redrive --kind unexpected --yes").exits(ExitCode.REFUSED).out())
        .contains("Nothing was replayed");

    assertThat(cli.ok("runs --json").lines()).isEmpty();
    assertThat(cli.ok("audit --json").lines()).isEmpty();
    assertThat(shop.ledger()).isEmpty();
  }

  @Test
  void aRunOutlivesTheCommandAndWaitsForAConsumer() {
    shop.start().sendMany("down", 3).awaitDeadLetters(3).stop();
    shop.fix();

    Cli.Output cancelled = cli.ok("redrive --yes --json");
    assertThat(cancelled.err()).contains("No instance of ledger is alive");
    assertThat(cli.ok("cancel --yes --json " + cancelled.json().at("/run/id")).each("state"))
        .containsExactly("cancelled");
    Cli.Output started = cli.ok("redrive --limit 2 --rate 100/s --yes");
    shop.start();

    JsonNode run = cli.ok(started.suggestion("redrives") + " --json").json();
    assertThat(run.fieldNames())
        .toIterable()
        .containsExactly(
            "id",
            "consumer",
            "state",
            "total",
            "processed",
            "failed",
            "skipped",
            "inFlight",
            "pending",
            "operator",
            "reason",
            "filter",
            "canary",
            "ratePerSecond",
            "startedAt",
            "endedAt",
            "stoppedBecause",
            "liveInstances",
            "pausedBecause",
            "kind",
            "version");
    assertThat(run.get("processed").intValue()).isEqualTo(2);
    assertThat(run.get("ratePerSecond").doubleValue()).isEqualTo(100);
    assertThat(shop.ledger()).hasSize(2);
  }

  @Test
  void eachConsumerGetsARunAndTheyShareTheLimit() {
    shop.start().start("mailer", builder -> builder).sendMany("down", 2).awaitDeadLetters(4).fix();

    Cli.Output runs = cli.ok("redrive --limit 3 --yes --wait --json");

    assertThat(runs.each("consumer")).containsExactly("ledger", "mailer");
    assertThat(runs.each("selected")).containsExactly("2", "1");
    assertThat(shop.ledger()).hasSize(3);
  }

  @Test
  void theCapOnRedrivesCanBeLifted() {
    shop.start("ledger", builder -> builder.maxRedrives(1)).send("down 1").awaitDeadLetters(1);
    cli.run("redrive --yes --wait").exits(ExitCode.REDRIVE_INCOMPLETE);
    shop.fix();

    assertThat(cli.run("redrive --yes").exits(ExitCode.REFUSED).out())
        .contains("capped", "lift-cap");
    cli.ok("lift-cap --consumer ledger --yes --reason 'the bank is back'");
    cli.ok("redrive --yes --wait");

    assertThat(shop.ledger()).containsExactly("down 1");
  }
}
