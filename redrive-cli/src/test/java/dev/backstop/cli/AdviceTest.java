package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the commands say is true, and what they print can be typed back. */
class AdviceTest {
  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void aRedriveNamesWhatFailedAndACappedDeadLetterIsNotOfferedAgain() {
    shop.start("ledger", builder -> builder.maxRedrives(1)).send("down").awaitDeadLetters(1);
    String id = shop.first("id", "");

    Cli.Output run = cli.run("redrive --yes --wait").exits(ExitCode.REDRIVE_INCOMPLETE);

    SoftAssertions.assertSoftly(
        softly -> {
          softly.assertThat(run.out()).containsPattern(id + " +failed +the bank is down");
          softly
              .assertThat(cli.ok("causes").out())
              .contains("1 capped", "redrive-cli lift-cap")
              .doesNotContain("redrive-cli redrive");
          softly.assertThat(cli.ok("list").out()).contains("capped");
          softly
              .assertThat(cli.run("redrives 1 --unprocessed --json").out())
              .contains("\"result\":\"failed\"");
        });
  }

  @Test
  void aFixIsWithdrawnOnlyFromThoseThatNeededOne() {
    shop.start().send("bug", "down").awaitDeadLetters(2);
    cli.ok("mark-fixed --consumer ledger --yes --reason hopefully");

    Cli.Output withdrawn =
        cli.ok("withdraw-fix --consumer ledger --yes --reason 'rolled back' --json");

    assertThat(withdrawn.each("changed")).containsExactly("1");
    assertThat(cli.ok("list --json").each("verdict"))
        .containsExactlyInAnyOrder("needs-fix", "safe");
  }
}
