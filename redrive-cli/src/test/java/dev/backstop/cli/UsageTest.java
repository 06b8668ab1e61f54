package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What needs no database: help, and mistakes in the arguments. */
class UsageTest {
  private final Cli cli = Cli.withoutDatabase();

  static Set<String> commands() {
    return Commands.ALL.keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandHasHelpWithAnExampleThatFitsEightyColumns(String command) throws IOException {
    String help = cli.ok(command + " --help").out();

    assertThat(help)
        .contains("Examples:", "--json", "--db")
        .isEqualTo(cli.ok("help " + command).out());
    assertThat(help.substring(help.indexOf("Examples:"))).contains("redrive-cli " + command);
    assertThat(help.lines()).allMatch(line -> line.length() <= 80);
    assertThat(cli.ok("").out()).containsPattern("  " + command + "[ ,]");
    assertThat(Files.readString(Path.of(System.getProperty("backstop.root"), "docs/cli.md")))
        .contains("`" + command);
  }

  @Test
  void completionKnowsCommandsAndValues() {
    assertThat(cli.ok("completion").out())
        .contains("complete -F", "mark-fixed", "needs-fix", "overtaken", "--max-depth");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      cuases                               | Did you mean causes?
      list --verdikt safe                  | Did you mean --verdict?
      list --verdict fine                  | needs-fix
      list --kind odd                      | transient
      list --since yesterday               | 2026-12-25
      list --since 2026                    | not a time
      list --since 99999999999d            | not a time
      list --since 500ms --until PT2H      | Swap them
      list --since 2026-02-30              | not a time
      list --since 1h --until 2h           | Swap them
      list --id 1,x                        | not a whole number
      list --limit 0                       | from 1 to 10000
      list --key-base64 ***                | not Base64
      list                                 | BACKSTOP_DB_URL
      list --db mysql://localhost/shop     | postgres://
      list --db postgres://127.0.0.1/x --schema 'a;b' | lower-case
      show                                 | ID
      show 99999999999999999999            | not a whole number
      redrive --rate fast                  | 100/s
      redrive --rate 0/s                   | rate must be
      redrive --canary 5000                | canary must be
      discard --yes --reason x             | Say which dead letters
      resolve 1 --step s                   | exactly one of
      resolve 1 --step s --not-happened --result 1 | no result
      edit 1                               | exactly one of
      list --where customer                | has no '='
      list --where n>=3                    | only test for equality
      list --where lines[0].sku=A          | lines.0.sku
      list --where a..b=1                  | empty field name
      find                                 | exactly one of
      find --origin payments@7             | kafka:TOPIC
      retry --yes                          | Say which parked messages
      edit --patch {}                      | Say which dead letters
      edit --id 1 --patch {}               | has no fields
      edit --id 1 --patch []               | JSON Patch
      edit --id 1 --patch {a:1}            | line 1, column
      edit --id 1 --patch {} --through cat | exactly one of
      edit --id 1 --payload x              | Give an ID
      edit 1 --file -                      | is empty
      edit 1 --file no/such/file           | no such file
      import                               | exactly one source
      import .                             | is a directory
      import --topic t --consumer c        | --bootstrap-servers
      import --queue-url dlq --consumer c  | must be a URL
      import --queue-url http://127.0.0.1:1/0/q | --region
      redrives --wait                      | which redrive
      runs --wait                          | which redrive
      replays --wait                       | which replay
      rehearse --wait                      | Say which dead letters
      rehearse --consumer c --limit 0      | at least 1
      reconcile --consumer c               | --since
      reconcile --consumer c --since 1h --until 2h | Swap them
      reprocess --since 1h                 | --consumer
      reprocess --consumer c --since soon  | not a time
      reprocess --consumer c --since 1h --limit 5 | Unknown option
      """)
  void aMistakeGetsOneLineWithTheRemedy(String line, String remedy) {
    cli.run(line).fails(ExitCode.INVALID, remedy);
  }

  @Test
  void aPasswordIsNeverRepeated() {
    assertThat(cli.run("list postgres://me:hunter2@127.0.0.1/shop").err())
        .contains("Unexpected")
        .doesNotContain("hunter2");
    assertThat(cli.run("list jdbc:postgresql://127.0.0.1/shop?password=hunter2").err())
        .contains("Unexpected")
        .doesNotContain("hunter2");
  }

  @Test
  void checkReportsItsOwnTroubleAsUnknown() {
    cli.run("check --max-age soon").fails(CheckCommand.UNKNOWN, "UNKNOWN", "2h");
    cli.run("check").fails(CheckCommand.UNKNOWN, "BACKSTOP_DB_URL");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-12-25,2026-12-25T00:00:00Z",
    "2026-12-25T03:07,2026-12-25T03:07:00Z",
    "2026-12-25 03:07:09 UTC,2026-12-25T03:07:09Z",
    "2026-12-25T03:07:09.5+02:00,2026-12-25T01:07:09.500Z"
  })
  void timesAreInUtcUnlessTheySayOtherwise(String text, Instant expected) {
    assertThat(OptionValues.time("--since", text)).isEqualTo(expected);
  }

  @Test
  void agesAndRatesHaveUnits() {
    Instant before = Instant.now().minus(Duration.ofMinutes(90));
    assertThat(OptionValues.time("--since", "1h30m"))
        .isBetween(before, Instant.now().minus(Duration.ofMinutes(90)));
    assertThat(OptionValues.rate("30/m")).isEqualTo(0.5);
    assertThat(OptionValues.rate("200")).isEqualTo(200);
  }
}
