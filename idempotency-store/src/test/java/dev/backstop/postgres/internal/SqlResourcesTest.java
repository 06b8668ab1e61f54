package dev.backstop.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.postgres.internal.database.NamedSql;
import dev.backstop.postgres.internal.database.Planning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that the store's SQL files keep. */
class SqlResourcesTest {
  private static final Path RESOURCES = Path.of("src/main/resources/dev/backstop/postgres");

  @Test
  void castsStringsAndCommentsHoldNoParameters() {
    Map<String, NamedSql> statements =
        NamedSql.parseAll(
            """
            -- name: a.b
            -- plan: scan
            -- It's :not one.
            select :one::text, ':two -- $1', :one""");

    assertThat(statements)
        .containsExactly(
            Map.entry(
                "a.b",
                new NamedSql(
                    "a.b",
                    Planning.SCAN,
                    "select ?::text, ':two -- $1', ?",
                    List.of("one", "one"))));
  }

  @Test
  void theJavaCodeNamesExactlyTheStatementsThatThereAre() throws IOException {
    Set<String> defined = new TreeSet<>();
    Set<String> files = new TreeSet<>();
    Set<String> replacedOnCitus = new TreeSet<>();
    for (Path file : files(RESOURCES, ".sql")) {
      String prefix = file.getFileName().toString().replace(".sql", "");
      for (String name : NamedSql.parseAll(Files.readString(file)).keySet()) {
        if (name.matches("citus\\.\\w+\\.\\w+")) {
          replacedOnCitus.add(name.substring("citus.".length()));
        } else {
          assertThat(name).matches(prefix + "\\.[a-z_]+");
          defined.add(name);
        }
      }
      files.add(prefix);
    }
    Pattern name = Pattern.compile("\"((?:" + String.join("|", files) + ")\\.[a-z_]+)\"");
    Set<String> used = new TreeSet<>();
    for (Path file : files(Path.of("src/main/java"), ".java")) {
      name.matcher(Files.readString(file)).results().forEach(match -> used.add(match.group(1)));
    }

    assertThat(used).containsExactlyElementsOf(defined).containsAll(replacedOnCitus);
  }

  @Test
  void everyFilteredStatementHasTheSameConditions() throws IOException {
    Map<String, NamedSql> statements =
        NamedSql.parseAll(Files.readString(RESOURCES.resolve("filtered.sql")));
    Pattern filter = Pattern.compile("where m.state = 'dead' .*? m.id = any \\S+");

    List<String> conditions =
        statements.values().stream()
            .flatMap(sql -> filter.matcher(sql.text().replaceAll("\\s+", " ")).results())
            .map(match -> match.group())
            .toList();

    assertThat(conditions).hasSameSizeAs(statements.values()).containsOnly(conditions.get(0));
  }

  private static List<Path> files(Path directory, String extension) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(file -> file.toString().endsWith(extension)).toList();
    }
  }
}
