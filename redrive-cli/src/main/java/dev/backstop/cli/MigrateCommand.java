package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.cli.text.JsonObject;
import dev.backstop.cli.text.Style;
import dev.backstop.postgres.Migrations;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Bring the schema up to date, or print the SQL that does.",
    description = "For a pipeline or a DBA, where consumers run with migrations set to validate.",
    footer = {
      "  redrive-cli migrate",
      "  redrive-cli migrate --distribute",
      "  redrive-cli migrate --print-sql > upgrade.sql",
      "  redrive-cli migrate --print-sql --from 0 > install.sql"
    })
final class MigrateCommand extends TriageCommand {
  private static final int POOL_SIZE = 3;

  @Option(
      names = "--print-sql",
      order = 1,
      description = "Change nothing, and print what the database lacks.")
  private boolean printSql;

  @Option(
      names = "--from",
      paramLabel = "VERSION",
      order = 2,
      description = "With --print-sql: assume this version, and need no database. 0 is empty.")
  private @Nullable Long from;

  @Option(
      names = "--distribute",
      order = 3,
      description = "Also spread the inbox over a Citus cluster. Stop the consumers first.")
  private boolean distribute;

  @Override
  int run() throws IOException {
    if (from != null && !printSql) {
      throw CommandErrors.invalid("--from goes with --print-sql. Add that, or leave it out.");
    }
    int found =
        from == null
            ? shared().store(POOL_SIZE).schemaVersion()
            : (int) Math.min(from, Integer.MAX_VALUE);
    if (printSql) {
      print(CommandErrors.invalidIfRefused(() -> sql(found)));
      return ExitCode.OK;
    }
    boolean spread = distribute && shared().store(POOL_SIZE).distribute();
    shared().store(POOL_SIZE).migrations(Migrations.APPLY).build().close();
    int now = shared().store(POOL_SIZE).schemaVersion();
    JsonObject result = new JsonObject().put("from", found).put("to", now);
    json(distribute ? result.put("distributed", true) : result);
    screen()
        .say(
            Style.GOOD,
            found == now
                ? "The schema is up to date, at version " + now + "."
                : "Migrated the schema from version %d to %d.".formatted(found, now));
    if (distribute) {
      screen()
          .say(Style.GOOD, spread ? "Distributed the inbox." : "The inbox is distributed already.");
    }
    return ExitCode.OK;
  }

  private String sql(int found) {
    return distribute
        ? shared().schemaOnly().distributionSql(found)
        : shared().schemaOnly().migrationSql(found);
  }

  private void print(String sql) throws IOException {
    if (shared().json()) {
      json(new JsonObject().put("sql", sql));
    } else {
      out().write(sql.getBytes(UTF_8));
    }
  }
}
