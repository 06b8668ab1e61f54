package dev.backstop.cli;

import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
final class SharedOptions {
  private static final String DEFAULT_SCHEMA = "backstop";

  @Option(
      names = "--db",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      order = 100,
      description =
          "A postgres:// or jdbc:postgresql:// URL. Default: BACKSTOP_DB_URL. The password may be in BACKSTOP_DB_PASSWORD or PGPASSWORD.")
  private @Nullable String url;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      order = 101,
      description = "The schema of Backstop's tables. Default: BACKSTOP_DB_SCHEMA, or backstop.")
  private @Nullable String schema;

  @Option(
      names = "--operator",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      order = 102,
      description = "Your name for the audit trail. Default: BACKSTOP_OPERATOR, or your login.")
  private @Nullable String operator;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      order = 103,
      description = "Print JSON, one object a line.")
  private boolean json;

  private final Host host;

  SharedOptions(Host host) {
    this.host = host;
  }

  boolean json() {
    return json;
  }

  String operator() {
    return given(operator, "BACKSTOP_OPERATOR").orElseGet(() -> System.getProperty("user.name"));
  }

  /** Opens the store without changing its schema. The caller closes it. */
  PostgresStore openStore(int poolSize) {
    PostgresStore.Builder builder =
        PostgresStore.builder()
            .url(
                given(url, "BACKSTOP_DB_URL")
                    .orElseThrow(
                        () ->
                            Errors.invalid(
                                "No database is given. Pass --db postgres://USER@HOST/DATABASE, or set BACKSTOP_DB_URL.")))
            .schema(given(schema, "BACKSTOP_DB_SCHEMA").orElse(DEFAULT_SCHEMA))
            .migrations(Migrations.VALIDATE)
            .poolSize(poolSize);
    host.variable("BACKSTOP_DB_PASSWORD")
        .or(() -> host.variable("PGPASSWORD"))
        .ifPresent(builder::password);
    return builder.build();
  }

  private Optional<String> given(@Nullable String option, String variable) {
    return Optional.ofNullable(option).or(() -> host.variable(variable));
  }
}
