package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.backstop.ConsumerBuilder;
import dev.backstop.PermanentException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("lengthy")
class ReprocessTest {
  private static final String REPROCESS = "reprocess --consumer ledger --since 1h";
  private static final String OLDER = "left on an older message";

  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void nothingRunsWithoutAYesAndThenOnlyTheKeyDoes() {
    shop.start("ledger", builder -> builder.version("4.2.1").reprocessable());
    shop.sendKeyed("a b", "first").sendKeyed("other", "other").sendKeyed("a b", "second");
    shop.awaitLedger(3);

    Cli.Output dryRun = cli.ok(REPROCESS + " --key 'a b' --rate 50/s --dry-run");
    assertThat(dryRun.out()).contains("about 3 records", "only a b", "4.2.1", "nothing", OLDER);
    cli.typing("n\n").run(REPROCESS).fails(ExitCode.REFUSED, "Nothing was changed");
    cli.run(REPROCESS).fails(ExitCode.REFUSED, "--yes");
    assertThat(cli.ok("replays --json").lines()).isEmpty();
    assertThat(cli.ok("audit --json").lines()).isEmpty();

    JsonNode plan = cli.ok(dryRun.suggestion("reprocess") + " --yes --json").json();

    assertThat(plan.at("/run/processed").intValue()).isEqualTo(2);
    assertThat(plan.at("/run/ratePerSecond").doubleValue()).isEqualTo(50);
    assertThat(plan.get("publish").booleanValue()).isFalse();
    assertThat(shop.ledger())
        .containsExactlyInAnyOrder("first", "second", "other", "first", "second");
    assertThat(cli.ok("replays", plan.at("/run/id")).out())
        .contains("2  reprocessed")
        .doesNotContain(OLDER);
  }

  @Test
  void oneThatIsCancelledSaysThatKeysAreLeftOnOlderMessages() {
    shop.start("ledger", ConsumerBuilder::reprocessable).sendMany("fine", 30).awaitLedger(30);
    String id =
        cli.ok(REPROCESS + " --publish --rate 1/m --canary 0 --yes --json")
            .json()
            .at("/run/id")
            .asText();

    Cli.Output asked =
        cli.with("NO_COLOR", "1").typing("n\n").run("cancel", id).exits(ExitCode.REFUSED);
    Cli.Output cancelled = cli.ok("cancel --yes --json", id);

    assertThat(asked.out().replace('\n', ' ')).contains("Reprocess " + id, OLDER);
    assertThat(cancelled.each("state")).containsExactly("cancelled");
    assertThat(cancelled.err()).contains(OLDER);
    assertThat(cli.ok("redrives", id).out()).contains(OLDER).doesNotContain("dead letters");
    assertThat(cli.ok("replays", id).suggestion("reprocess"))
        .matches("reprocess --consumer ledger --since \\S+Z --publish --wait");
  }

  @Test
  void oneThatStopsItselfNamesTheRecordsAndHowToRunItAgain() {
    AtomicBoolean broken = new AtomicBoolean(true);
    shop.start(
        "ledger",
        builder ->
            builder
                .reprocessable()
                .handler(
                    (message, ctx) -> {
                      if (ctx.reprocessing() && broken.get()) {
                        throw new PermanentException("no tax rate");
                      }
                      ctx.writeOnCommit("insert into ledger values (?)", message.payload());
                    }));
    shop.sendMany("fine", 20).awaitLedger(20);

    Cli.Output stopped = cli.run(REPROCESS + " --canary 3 --yes --wait").exits(1);

    assertThat(stopped.out().substring(stopped.out().indexOf(": stopped")))
        .contains("kafka:" + shop.topic + "/0@", OLDER);
    assertThat(cli.ok("replays").out()).contains(OLDER);
    broken.set(false);
    assertThat(cli.ok(stopped.suggestion("reprocess") + " --yes").out())
        .contains("20  reprocessed");
    assertThat(cli.ok("replays").out()).doesNotContain(OLDER);
  }

  @Test
  void aConsumerThatHasNotOptedInIsRefused() {
    shop.start().send("fine").awaitLedger(1);

    cli.run(REPROCESS + " --yes").fails(ExitCode.REFUSED, "reprocessable");
  }
}
