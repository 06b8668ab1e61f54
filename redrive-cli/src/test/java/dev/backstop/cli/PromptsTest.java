package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A yes covers what the prompt showed, whatever a colleague does while it waits. */
class PromptsTest {
  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void aChangeIsRefusedIfWhatItShowedHasChangedSince() {
    shop.start().sendKeyed("a", "down").sendKeyed("b", "bug").sendKeyed("c", "doubt");
    shop.awaitDeadLetters(3).execute("update backstop.step set deadline = now()");
    String bug = shop.first("id", "--key b");
    String doubt = shop.first("id", "--key c");

    agreeAfter("mark-fixed --key b", "discard --verdict safe")
        .fails(ExitCode.REFUSED, "nothing was changed");
    assertThat(cli.ok("list --json").lines()).hasSize(3);

    agreeAfter("edit " + bug + " --payload theirs", "edit " + bug + " --payload mine")
        .fails(ExitCode.REFUSED, "nothing was changed");
    assertThat(cli.ok("show --raw", bug).out()).isEqualTo("theirs");

    String resolve = "resolve " + doubt + " --step charge --happened --result ";
    agreeAfter(resolve + "1", resolve + "2").fails(ExitCode.REFUSED, "nothing was changed");
    assertThat(cli.ok("show --payload --json", doubt).json().at("/steps/0/resultJson").asText())
        .isEqualTo("1");
    assertThat(cli.typing("y\n").ok(resolve + "2 --reason typo").out())
        .contains("replaces its result");

    cli.ok("pause --consumer ledger --yes --reason mine");
    agreeAfter("pause --consumer ledger", "resume --consumer ledger")
        .fails(ExitCode.REFUSED, "nothing was changed");
    assertThat(cli.ok("status --json").each("pausedBecause")).containsExactly("theirs");
  }

  /** Runs {@code mine} at a terminal, and {@code theirs} while it waits for its answer. */
  private Cli.Output agreeAfter(String theirs, String mine) {
    InputStream answer =
        new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            if (pos == 0) {
              cli.ok(theirs + " --yes --reason theirs");
            }
            return super.read(bytes, offset, length);
          }
        };
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int code =
        Main.run(
            new ProcessEnvironment(answer, out, err, cli.environment(), true),
            (mine + " --reason mine").split(" "));
    return new Cli.Output(code, out.toByteArray(), err.toString(UTF_8));
  }
}
