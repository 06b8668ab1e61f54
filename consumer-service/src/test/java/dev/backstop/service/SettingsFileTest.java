package dev.backstop.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.ConsumerBuilder;
import dev.backstop.HandlerContext;
import dev.backstop.Message;
import dev.backstop.settings.ConfigurableHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  private static final String VALID =
      """
      store:
        url: postgres://127.0.0.1:1/shop
      consumers:
        ledger: &ledger
          handler: dev.backstop.service.SettingsFileTest$Tuned
          kafka:
            bootstrap-servers: 127.0.0.1:1
            topics: [payments]
      """;

  public static final class Tuned implements ConfigurableHandler<String> {
    @Override
    public void configure(ConsumerBuilder<String> consumer) {
      consumer.concurrency(7).maxRedrives(2);
    }

    @Override
    public void handle(Message<String> message, HandlerContext ctx) {}
  }

  private record Checked(int status, String out, String err) {}

  @TempDir Path directory;

  @Test
  void everyMistakeIsReportedAtOnceWithItsLine() throws IOException {
    Checked checked =
        check(
            """
            store:
              url: ${DB_URL}
              pool-size: 2
            consumers:
              ledger:
                handler: com.example.Gone
                concurency: 4
                handler-timeout: 30
                ordering: key-blokcing
                maxInFlight: 5
                topics: [payments]
                max-parked: 0
                kafka:
                  bootstrap-servers: 127.0.0.1:1
                max-parked: 1
            """);

    assertThat(checked.status()).isEqualTo(2);
    assertThat(checked.out()).isEmpty();
    assertThat(checked.err().lines())
        .containsExactly(
            "f.yaml:2: store.url: the environment has no value for DB_URL; set it, or write ${DB_URL:-default}",
            "f.yaml:3: store.pool-size: pool-size (2) must be at least 3, since 2 connections are kept from handlers",
            "f.yaml:6: consumers.ledger.handler: no class com.example.Gone; give its full name (Outer$Inner if nested), and its jar under classpath",
            "f.yaml:7: consumers.ledger.concurency: unknown key; did you mean concurrency?",
            "f.yaml:8: consumers.ledger.handler-timeout: expected a whole number with a unit, such as 500ms, 30s, 5m, 2h or 14d",
            "f.yaml:9: consumers.ledger.ordering: expected one of none, key, key-blocking; did you mean key-blocking?",
            "f.yaml:10: consumers.ledger.maxInFlight: unknown key; did you mean max-in-flight?",
            "f.yaml:11: consumers.ledger.topics: unknown key; it belongs under kafka",
            "f.yaml:12: consumers.ledger.max-parked: max-parked (0) must be at least 1",
            "f.yaml:15: consumers.ledger.max-parked: is already set on line 12; remove one");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replay-window: 15d                | :9: consumers.ledger.replay-window: replay-window (15d) must not exceed retention (14d)
          concurrency: 99999999999          | is out of range
          concurrency: 010                  | expected a whole number
          concurrency:                      | has no value
          retention: 999999999999d          | between 0 and 100 years
          retry: 5                          | expected indented lines
          retry: {initial-delay: 10m}       | between the initial one (10m)
          lease: ${A                        | write a variable as
          sqs: {wait-time: 1s}              | exactly one source
          copy-dead-letters-to: {}          | exactly one of topic and queue-url
          <<: *ledger                       | merges itself
          lease: [1s                        | not valid YAML
          """)
  void badValueIsRefusedWithItsRemedy(String line, String message) throws IOException {
    Checked checked = check(VALID + "    " + line + "\n");
    assertThat(checked.status()).isEqualTo(2);
    assertThat(checked.err()).contains(message);
  }

  @Test
  void checkShowsDefaultsThenTheHandlersValuesThenTheFiles() throws IOException {
    Checked checked =
        check(VALID + "    concurrency: 9\n  refunds:\n    <<: *ledger\n    concurrency: 1_1\n");

    assertThat(checked.status()).as(checked.err()).isZero();
    assertThat(checked.out())
        .containsSubsequence(
            "ledger:",
            "concurrency: 9\n",
            "retention: 14d",
            "max-redrives: 2",
            "refunds:",
            "group-id: refunds",
            "concurrency: 11\n");
    assertThat(check(checked.out())).as("its output is a valid file").isEqualTo(checked);
  }

  @ParameterizedTest
  @CsvSource({"1h30m, 90m", "2w, 14d", "45S, 45s", "5 m, 5m", "PT2H, 2h"})
  void durationIsReadAsTheCliAndSpringReadIt(String written, String printed) throws IOException {
    assertThat(check(VALID + "    give-up-after: " + written + "\n").out())
        .contains("give-up-after: " + printed + "\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:aws-wrapper:postgresql://127.0.0.1:1/shop?password=hunter2",
        "jdbc:postgresql:shop?password=hunter2",
        "jdbc:postgresql:///shop?cloudSqlInstance=a:b:c&password=hunter2"
      })
  void anyJdbcUrlIsTakenAndPrintedWithoutItsPassword(String url) throws IOException {
    Checked checked = check(VALID.replace("postgres://127.0.0.1:1/shop", url));
    assertThat(checked.status()).as(checked.err()).isZero();
    assertThat(checked.out()).doesNotContain("hunter2");
  }

  @Test
  void variableIsAValueAndNeverYaml() throws IOException {
    Checked checked =
        check(
            VALID + "      group-id: ${GROUP}-${NONE:-x}-$${KEPT}\n    lease: ${NONE:-}\n",
            Map.of("GROUP", "a: [$1 #${B}"));
    assertThat(checked.out()).contains("group-id: 'a: [$1 #${B}-x-${KEPT}'", "lease: 30s");
  }

  @Test
  void checkPrintsNoSecret() throws IOException {
    Checked checked =
        check(
            VALID.replace(
                    "127.0.0.1:1/shop",
                    "me:hunter2@127.0.0.1:1/shop?sslmode=require&sslpassword=hunter2\n  password: hunter2")
                + """
                      properties:
                        security.protocol: SASL_SSL
                        sasl.jaas.config: hunter2
                        plugin.token: hunter2
                """);
    assertThat(checked.out())
        .contains("SASL_SSL", "me:(hidden)@127.0.0.1:1/shop?sslmode=require")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: *hunter2",
        "password: !hunter2",
        "password: \"hunter2",
        "password: @hunter2",
        "password:hunter2: x",
        "pool-size: hunter2",
        "password: \"\\xhunter2\""
      })
  void errorsQuoteNoSecret(String line) throws IOException {
    Checked checked = check(VALID.replace("store:\n", "store:\n  " + line + "\n"));
    assertThat(checked.status()).isEqualTo(2);
    assertThat(checked.err()).startsWith("f.yaml:").doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void fileSavedOnWindowsReadsTheSame(String charset) throws IOException {
    assertThat(check(("\ufeff" + VALID.replace("\n", "\r\n")).getBytes(charset), Map.of()))
        .isEqualTo(check(VALID));
  }

  @Test
  void fileThatIsNoSettingsIsRefused() throws IOException {
    assertThat(check("# nothing\n").err()).contains("is empty");
    assertThat(check("store:\n  url:\u00a0x\n  user: y").err())
        .contains(":2: this line has a no-break space");
    assertThat(check("text").err()).contains("expected indented lines");
    assertThat(check("store:\n\turl: x").err()).contains(":2: YAML allows no tab");
    assertThat(check(VALID + "---\n" + VALID).err()).contains("a second document");
    assertThat(check("#".repeat(2 << 20)).err()).contains("larger than 1 MiB");
    assertThat(check("a: " + "[".repeat(10_000)).status()).isEqualTo(2);
    assertThat(check(new byte[] {'a', ':', ' ', (byte) 0xe9, '\n'}, Map.of()).err())
        .contains("not UTF-8");
  }

  private Checked check(String yaml) throws IOException {
    return check(yaml, Map.of());
  }

  private Checked check(String yaml, Map<String, String> environment) throws IOException {
    return check(yaml.getBytes(UTF_8), environment);
  }

  private Checked check(byte[] yaml, Map<String, String> environment) throws IOException {
    Path file = Files.write(directory.resolve("f.yaml"), yaml);
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of("--check", file.toString()),
            environment,
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8));
    return new Checked(
        status, out.toString(UTF_8), err.toString(UTF_8).replace(file.toString(), "f.yaml"));
  }
}
