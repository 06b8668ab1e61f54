package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Message;
import dev.backstop.RetryPolicy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands that show and steer parked messages. */
class ParkedCommandsTest {
  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @BeforeEach
  void parkTwoBehindADeadLetter() {
    shop.start(
        "ledger",
        builder ->
            builder
                .idempotencyKey(Message::payload)
                .retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1))));
    shop.sendKeyed("kim", "reject 1").sendKeyed("kim", "down 2").sendKeyed("kim", "fine 3");
    Shop.until(
        () ->
            cli.ok("list --parked --json")
                .each("waitsFor")
                .equals(List.of("retry", "earlier-message")));
  }

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void theSuggestionsLeadFromAHeldMessageToTheRetryThatFreesIt() {
    Cli.Output found = cli.ok("find --idempotency-key 'fine 3'");
    assertThat(found.out()).contains("ledger: parked", "behind an earlier message");
    Cli.Output head = cli.ok(cli.ok(found.suggestion("show")).suggestion("show"));
    assertThat(head.out())
        .contains("the bank is down", "Next try", "1 behind it")
        .doesNotContain("down 2");
    assertThat(cli.ok("causes --parked").out())
        .contains("1 failing, 1 not tried yet", "1 later message");
    assertThat(cli.ok("causes --kind transient").suggestion("causes")).contains("--parked");
    assertThat(cli.ok("export --parked").each("payload")).containsExactly("down 2", "fine 3");
    cli.run("list --parked --verdict safe").fails(ExitCode.INVALID, "no verdict");
    cli.run("retry --id 999 --yes").fails(ExitCode.NOT_FOUND, "list --parked");

    shop.fix();
    cli.ok(head.suggestion("retry") + " --yes");

    shop.awaitLedger(2);
    assertThat(cli.ok("find --json --idempotency-key 'fine 3'").each("state"))
        .containsExactly("done");
    assertThat(cli.ok("find --json --key kim").each("state")).containsAnyOf("dead", "parked");
    assertThat(cli.ok("find --key lee").out()).contains("unknown", "leave no ordering key");
  }

  @Test
  void eraseNeverSucceedsWhileAParkedMessageKeepsTheData() {
    cli.run("erase --key kim --yes --reason asked").fails(ExitCode.REFUSED, "--parked");
    cli.run("erase --yes --reason asked --id " + shop.first("id", "--parked"))
        .fails(ExitCode.NOT_FOUND, "Add --parked");
    cli.ok("erase --verdict needs-fix --yes --reason asked");
    cli.run("erase --key kim --yes --reason asked").fails(ExitCode.REFUSED, "--parked");
    shop.sendKeyed("lee", "reject 4").awaitDeadLetters(1);

    assertThat(cli.ok("erase --consumer ledger --parked --yes --reason asked").out())
        .contains("2 parked messages and 1 dead letter erased");

    assertThat(shop.column("select id from backstop.message")).isEmpty();
    assertThat(shop.ledger()).isEmpty();
  }

  @Test
  void checkCanFailForAConsumerThatIsDownOrStuck() {
    String lenient = "check --max-depth 5 ";
    cli.ok(lenient + "--min-instances 1 --max-parked 2 --max-parked-age 1h");
    shop.stop();

    cli.ok(lenient);
    assertThat(cli.run(lenient + "--min-instances 1").exits(2).out()).contains("0 live instances");
    assertThat(cli.run(lenient + "--max-parked 1").exits(2).out()).contains("2 parked messages");
    assertThat(cli.run(lenient + "--max-parked-age 1ms").exits(2).out())
        .contains("a parked message");
    cli.ok("give-up --key kim --yes --reason stuck");
    cli.ok(lenient + "--max-parked 0");
  }
}
