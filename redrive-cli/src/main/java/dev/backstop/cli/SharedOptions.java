package dev.backstop.cli;

import dev.backstop.Credentials;
import dev.backstop.cli.text.Text;
import dev.backstop.postgres.Migrations;
import dev.backstop.postgres.PostgresStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
final class SharedOptions {
  static final Set<String> WITH_VALUE =
      Set.of("--db", "--schema", "--operator", "--keyset", "--kms-key");
  private static final String DEFAULT_SCHEMA = "backstop";

  @Option(
      names = "--db",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      order = 100,
      description =
          "A postgres:// or jdbc:postgresql:// URL. Default: BACKSTOP_DB_URL. The password may be in BACKSTOP_DB_PASSWORD or PGPASSWORD, or in the file BACKSTOP_DB_PASSWORD_FILE.")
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

  @Mixin private final KeysetOptions keyset;

  private final ProcessEnvironment host;

  SharedOptions(ProcessEnvironment host) {
    this.host = host;
    this.keyset = new KeysetOptions(host);
  }

  KeysetOptions keyset() {
    return keyset;
  }

  boolean json() {
    return json;
  }

  String operator() {
    return given(operator, "BACKSTOP_OPERATOR").orElseGet(() -> System.getProperty("user.name"));
  }

  /** Opens the store without changing its schema. The caller closes it. */
  PostgresStore openStore(int poolSize) {
    return store(poolSize).build();
  }

  PostgresStore.Builder store(int poolSize) {
    PostgresStore.Builder builder =
        schemaOnly()
            .url(
                given(url, "BACKSTOP_DB_URL")
                    .orElseThrow(
                        () ->
                            CommandErrors.invalid(
                                "No database is given. Pass --db postgres://USER@HOST/DATABASE, or set BACKSTOP_DB_URL.")))
            .migrations(Migrations.VALIDATE)
            .poolSize(poolSize);
    keyset.cipher().ifPresent(builder::cipher);
    Optional<Supplier<Credentials>> files = credentialFiles();
    if (files.isPresent()) {
      return builder.credentials(files.get());
    }
    host.variable("BACKSTOP_DB_PASSWORD")
        .or(() -> host.variable("PGPASSWORD"))
        .ifPresent(builder::password);
    return builder;
  }

  /** They override PGPASSWORD, which may be set for other programs. */
  private Optional<Supplier<Credentials>> credentialFiles() {
    Optional<Path> user = host.path("BACKSTOP_DB_USER_FILE");
    Optional<Path> password = host.path("BACKSTOP_DB_PASSWORD_FILE");
    if (password.isPresent() && host.variable("BACKSTOP_DB_PASSWORD").isPresent()) {
      throw CommandErrors.invalid(
          "BACKSTOP_DB_PASSWORD and BACKSTOP_DB_PASSWORD_FILE are both set. Unset one.");
    }
    if (user.isPresent() && password.isEmpty()) {
      throw CommandErrors.invalid(
          "BACKSTOP_DB_USER_FILE needs BACKSTOP_DB_PASSWORD_FILE beside it.");
    }
    return password.map(
        file ->
            user.isPresent()
                ? Credentials.fromFiles(user.get(), file)
                : Credentials.fromFile(file));
  }

  /** A builder that has no database. */
  PostgresStore.Builder schemaOnly() {
    String name = given(schema, "BACKSTOP_DB_SCHEMA").orElse(DEFAULT_SCHEMA);
    return CommandErrors.invalidIfRefused(() -> PostgresStore.builder().schema(name));
  }

  /** What a suggested command needs to reach the same tables. Never repeats a password. */
  List<String> words() {
    List<String> words = new ArrayList<>(keyset.words());
    if (schema != null) {
      words.add(Text.option("--schema", schema));
    }
    if (url != null) {
      words.add(withoutPasswords(url).equals(url) ? Text.option("--db", url) : "--db URL");
    }
    return words;
  }

  static String withoutPasswords(String text) {
    return text.replaceAll("(://[^:/]*:).*@", "$1***@").replaceAll("(?i)(password=)[^&]*", "$1***");
  }

  private Optional<String> given(@Nullable String option, String variable) {
    return Optional.ofNullable(option).or(() -> host.variable(variable));
  }
}
