package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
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

  @Test
  void anIdThatIsNoDeadLetterIsNamedWithTheReason() {
    shop.start().sendKeyed("a", "bug").sendKeyed("b", "bug").awaitDeadLetters(2).stop();
    String dead = shop.first("id", "--key a");
    String parked = shop.first("id", "--key b");
    shop.execute("update backstop.message set state = 'parked' where id = " + parked);

    cli.run("discard --yes --reason x --id", parked).fails(ExitCode.NOT_FOUND, "is parked");
    assertThat(cli.ok("mark-fixed --yes --reason x --id", dead + ",999").out())
        .contains("no dead letter 999");
  }

  @Test
  void everyKeyCanBeTypedBackAndEveryByteSeen() {
    List<byte[]> keys =
        List.of(
            new byte[] {(byte) 0xff, 1},
            new byte[] {0, 0, 0, 9},
            "a ".getBytes(UTF_8),
            "a".getBytes(UTF_8),
            "base64:/wE=".getBytes(UTF_8),
            "long key ".repeat(20).strip().getBytes(UTF_8));
    shop.start();
    keys.forEach(
        key -> shop.send(key, ("reject " + "why ".repeat(40) + "end\tof it").getBytes(UTF_8)));
    shop.awaitDeadLetters(keys.size());

    for (String id : cli.ok("list --json").each("id")) {
      String shown = cli.typing("").ok("show --payload --trace", id).out();
      String key =
          shown
              .lines()
              .filter(line -> line.startsWith("  Key "))
              .findFirst()
              .orElseThrow()
              .substring(5)
              .strip();
      assertThat(cli.ok("list --json --key", key).each("id")).as(key).containsExactly(id);
      assertThat(shown).contains("why end\\tof it\n", "Attempt 1");
    }
  }
}
