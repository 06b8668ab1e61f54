package dev.backstop.postgres.internal.database;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scripts {@code migrations/001.sql}, {@code 002.sql} and so on. */
public final class MigrationScripts {
  private static final Pattern TABLE = Pattern.compile("(?m)^create table \\S+\\.(\\w+)");

  private MigrationScripts() {}

  /** What {@link Migrator} would run on a schema at this version, as one transaction for psql. */
  public static String asOneScript(String schema, int fromVersion) {
    return fromVersion == of(schema).size()
        ? "-- Schema %s is up to date, at version %d.\n".formatted(schema, fromVersion)
        : asOneScript(schema, fromVersion, "", "");
  }

  /** With more SQL before and after the migrations, in the same transaction. */
  static String asOneScript(String schema, int fromVersion, String before, String after) {
    List<String> scripts = of(schema);
    if (fromVersion < 0 || fromVersion > scripts.size()) {
      throw new IllegalArgumentException(
          "there is no schema version %d; give one from 0 to %d"
              .formatted(fromVersion, scripts.size()));
    }
    Map<String, NamedSql> statements = Database.statementsIn("schema", schema);
    StringBuilder steps = new StringBuilder();
    for (int version = fromVersion + 1; version <= scripts.size(); version++) {
      String note = requireNonNull(statements.get("schema.record_version")).text();
      steps.append(scripts.get(version - 1)).append('\n');
      steps.append(note.replace("?", Integer.toString(version))).append(";\n\n");
    }
    return Database.read("migrations/by_hand.sql", schema)
        .orElseThrow()
        .replace("{from}", Integer.toString(fromVersion))
        .replace("{table}", requireNonNull(statements.get("schema.create_migration_table")).text())
        .replace("{checks}", before)
        .replace("{steps}", steps + after);
  }

  /** The names of Backstop's tables. The application may have others in the same schema. */
  static List<String> tables(String schema) {
    return Stream.concat(
            Stream.of("migration"),
            of(schema).stream()
                .flatMap(script -> TABLE.matcher(script).results())
                .map(found -> found.group(1)))
        .toList();
  }

  static List<String> of(String schema) {
    return IntStream.iterate(1, version -> version + 1)
        .mapToObj(
            version ->
                Database.read(String.format(Locale.ROOT, "migrations/%03d.sql", version), schema))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }

  static String table(String schema) {
    return '"' + schema + "\".migration";
  }
}
