package dev.backstop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.backstop.spi.CurrentCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class CredentialsTest {
  private static final String SECRET = "hunter2 \"é\\#=;$";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"%s", "%s\n", "%s\r\n", "%s\r", "\ufeff%s\r\n", "\n %s \t\n\n"})
  void aFileIsReadAsEditorsAndShellsSaveIt(String form) throws IOException {
    Path user = Files.writeString(directory.resolve("user"), form.formatted("ledger"));
    Path password = Files.writeString(directory.resolve("password"), form.formatted(SECRET));

    assertThat(Credentials.fromFiles(user, password).get())
        .isEqualTo(new Credentials("ledger", SECRET))
        .hasToString("Credentials[user=ledger]");
  }

  @Test
  void aFileThatHoldsSomethingElseIsRefusedWithoutQuotingIt() throws IOException {
    assertRefused(holding(" \r\n".getBytes(UTF_8)), "password is empty");
    assertRefused(holding(("# production\n" + SECRET).getBytes(UTF_8)), "several lines");
    assertRefused(holding("{\"password\": \"hunter2\"}\n".getBytes(UTF_8)), "JSON");
    assertRefused(holding(SECRET.getBytes(UTF_16)), "save it as UTF-8");
    assertRefused(holding("hunter2".getBytes(UTF_16LE)), "save it as UTF-8");
    assertRefused(holding(SECRET.getBytes(ISO_8859_1)), "save it as UTF-8");
    assertRefused(holding(SECRET.repeat(5_000).getBytes(UTF_8)), "64 KiB");
    assertRefused(directory, "is a directory");
    assertRefused(directory.resolve("absent"), "absent does not exist");
    assertRefused(Path.of("hunter2"), "does not exist");
    assertRefused(Path.of("/hunter2"), "does not exist");
  }

  @Test
  void theLastAnswerStaysWhileTheFileIsEmptyOrMissingAndEachCauseIsLoggedOnce() throws IOException {
    Path file = holding("hunter2".getBytes(UTF_8));
    CurrentCredentials current = new CurrentCredentials("the server", Credentials.fromFile(file));
    Logger logger = (Logger) LoggerFactory.getLogger(CurrentCredentials.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.addAppender(log);
    try {
      current.get();
      Files.writeString(file, "");
      assertThat(current.get().password()).isEqualTo("hunter2");
      Files.delete(file);
      assertThat(current.get())
          .isEqualTo(current.get())
          .isEqualTo(new Credentials(null, "hunter2"));
      Files.writeString(file, "hunter3");
      assertThat(current.get().password()).isEqualTo("hunter3");
    } finally {
      logger.detachAppender(log);
    }

    assertThat(log.list.stream().map(ILoggingEvent::getFormattedMessage))
        .noneMatch(line -> line.contains("hunter"))
        .filteredOn(line -> line.contains("stay in use"))
        .satisfiesExactly(
            line -> assertThat(line).contains(file + " is empty"),
            line -> assertThat(line).contains(file + " does not exist"));
  }

  @Test
  void aSupplierThatNeverAnsweredFailsWithoutItsOwnWords() {
    CurrentCredentials current =
        new CurrentCredentials(
            "the server",
            () -> {
              throw new IllegalStateException("hunter2", new IOException("cannot parse hunter2"));
            });

    assertThatThrownBy(current::get)
        .isInstanceOf(BackstopException.class)
        .hasNoCause()
        .hasMessageContainingAll("the server", "IllegalStateException", "IOException")
        .hasMessageNotContaining("hunter2");
  }

  private Path holding(byte[] bytes) throws IOException {
    return Files.write(directory.resolve("password"), bytes);
  }

  private static void assertRefused(Path file, String words) {
    assertThatThrownBy(() -> Credentials.fromFile(file).get())
        .isInstanceOf(BackstopException.class)
        .hasMessageContaining(words)
        .hasMessageNotContaining("hunter2");
  }
}
