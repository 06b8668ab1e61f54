package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.Message;
import dev.backstop.TransientException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The commands that look after the schema and the consumers in it. */
class SchemaAndConsumersTest {
  private static final String SURE = " --yes --reason tidying";

  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void migrateAndItsPrintedSqlMakeASchemaThatOpens() {
    cli.run("status --schema direct").fails(ExitCode.INVALID, "redrive-cli migrate");
    assertThat(cli.ok("migrate --schema direct").out()).contains("from version 0");
    assertThat(cli.ok("migrate --schema direct").out()).contains("up to date");
    cli.ok("status --schema direct");

    String sql = cli.ok("migrate --schema by_hand --print-sql").out();
    assertThat(sql)
        .isEqualTo(Cli.withoutDatabase().ok("migrate --schema by_hand --print-sql --from 0").out());
    cli.run("status --schema by_hand").exits(ExitCode.INVALID);
    shop.execute(sql);
    cli.ok("status --schema by_hand");
    assertThatThrownBy(() -> shop.execute(sql))
        .hasMessageContaining("this script is for version 0");
    cli.run("migrate --print-sql --from 99").fails(ExitCode.INVALID, "no schema version 99");
  }

  @Test
  void aServerWithoutCitusIsNeitherDistributedNorMigrated() {
    cli.run("migrate --schema spread --distribute")
        .fails(ExitCode.INVALID, "does not have the extension citus");
    String sql = cli.ok("migrate --schema spread --distribute --print-sql").out();
    assertThatThrownBy(() -> shop.execute(sql))
        .hasMessageContaining("does not have the extension citus");

    assertThat(shop.column("select nspname from pg_namespace")).doesNotContain("spread");
  }

  @Test
  void aRenameKeepsTheInboxAndTheKeysOfCalls() {
    Dependency bank = Dependency.builder("bank").build();
    List<String> keys = new CopyOnWriteArrayList<>();
    UnaryOperator<ConsumerBuilder<String>> calling =
        builder ->
            builder
                .idempotencyKey(Message::payload)
                .handler(
                    (message, ctx) -> {
                      if (message.payload().equals("pay")) {
                        ctx.call(bank, "charge", key -> keys.add(key));
                        if (keys.size() == 1) {
                          throw new TransientException("not now");
                        }
                      }
                      ctx.writeOnCommit("insert into ledger values (?)", message.payload());
                    });
    shop.start("ledger", calling).send("done", "pay").awaitLedger(1).awaitDeadLetters(1);
    byte[] export = cli.ok("export").bytes();
    cli.run("consumer rename ledger books" + SURE).fails(ExitCode.REFUSED, "stop them first");
    shop.stop();
    cli.run("consumer rename ledger 'no good'" + SURE).fails(ExitCode.INVALID, "1 to 100 letters");

    cli.ok("consumer rename ledger books" + SURE);

    assertThatThrownBy(() -> shop.start("ledger", calling))
        .hasMessageContaining("renamed to books");
    assertThat(cli.reading(export).ok("import - --json --yes").each("duplicates"))
        .containsExactly("1");
    // Its group is new, so it reads the topic again.
    shop.start("books", calling).send("last").awaitLedger(2);
    cli.ok("redrive --consumer books --wait --yes");
    assertThat(shop.ledger()).containsExactlyInAnyOrder("done", "last", "pay");
    assertThat(keys).hasSize(2).containsOnly(keys.get(0));
    assertThat(cli.ok("find --json --idempotency-key done").each("state")).containsExactly("done");
  }

  @Test
  void aRetiredConsumerIsHiddenAndKeepsItsInboxForTheRetention() {
    shop.start().send("old", "new", "reject this").awaitLedger(2).awaitDeadLetters(1).stop();
    cli.run("consumer retire ledger" + SURE).fails(ExitCode.REFUSED, "1 dead");
    cli.ok("discard --consumer ledger" + SURE);
    shop.execute(
        "update backstop.inbox set retained_from = now() - interval '15 days' where outcome = 'discarded'");

    cli.ok("consumer retire ledger" + SURE);

    assertThat(cli.ok("status --json").lines()).isEmpty();
    assertThat(shop.column("select outcome from backstop.inbox")).containsExactly("done", "done");
    shop.start();
    assertThat(cli.ok("status --json").each("consumer")).containsExactly("ledger");
  }

  @Test
  void anImportSaysThatItRestoresAndNamesAWrongEncoding() {
    shop.start().send("reject café").awaitDeadLetters(1);
    String export = cli.ok("export").out();
    cli.ok("discard --consumer ledger" + SURE);

    cli.reading(export.getBytes(Charset.forName("windows-1252")))
        .run("import - --yes")
        .fails(ExitCode.INVALID, "UTF-8");
    assertThat(cli.reading(export.getBytes(UTF_8)).ok("import - --yes").out())
        .contains("restores any that were discarded", "1 dead letter imported")
        .doesNotContain("skipped");
  }
}
