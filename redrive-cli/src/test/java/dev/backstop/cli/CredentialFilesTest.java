package dev.backstop.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialFilesTest {
  @TempDir Path directory;

  @Test
  void theDatabasesUserAndPasswordComeFromFiles() throws IOException {
    Path user = Files.writeString(directory.resolve("user"), "postgres\r\n");
    Path password = directory.resolve("password");
    Cli cli =
        Cli.withoutDatabase()
            .with(
                "BACKSTOP_DB_URL",
                Servers.postgres().createDatabase().replace("?user=postgres", ""))
            .with("PGPASSWORD", "for other programs")
            .with("BACKSTOP_DB_USER_FILE", user.toString());

    cli.run("status").fails(2, "needs BACKSTOP_DB_PASSWORD_FILE");
    cli = cli.with("BACKSTOP_DB_PASSWORD_FILE", password.toString());
    cli.run("status").fails(2, password + " does not exist");
    Files.writeString(password, "hunter2\n");
    cli.ok("migrate");
    cli.with("BACKSTOP_DB_PASSWORD", "hunter2").run("status").fails(2, "both set");
    Files.writeString(user, "stranger");
    cli.run("status").fails(5, "stranger");
  }

  @Test
  void anImportNamesWhatItsKafkaCredentialsLack() throws IOException {
    Path password = directory.resolve("password");
    String line =
        "import --consumer ledger --topic dead --bootstrap-servers 127.0.0.1:1 --kafka-user shop";
    Cli cli = Cli.withoutDatabase().with("BACKSTOP_DB_URL", Servers.postgres().createDatabase());
    cli.ok("migrate");

    cli.run(line).fails(2, "go together");
    cli.run(line, "--kafka-password-file", password).fails(2, password + " does not exist");
    Files.writeString(password, "hunter2\n");
    cli.run(line, "--kafka-password-file", password).fails(2, "sasl.mechanism");
  }
}
