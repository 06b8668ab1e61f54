package dev.backstop.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.backstop.Decoder;
import dev.backstop.FailureKind;
import dev.backstop.spi.Hashes;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FailureTextTest {
  private final FailureText words = new FailureText(new Hashes("ledger"), text -> text);

  @Test
  void brokenJsonIsOneLineWithItsPosition() {
    Throwable torn = catchThrowable(() -> Decoder.json(Map.class).decode("{\"acc".getBytes(UTF_8)));

    assertThat(words.of(FailureKind.UNDECODABLE, torn).reason())
        .endsWith("end-of-input in field name at line: 1, column: 6");
  }

  @Test
  void aStackTraceEndsAtTheHandlerButKeepsTheRuntimeFramesAboveIt() {
    Throwable failure = new IllegalStateException("no");
    failure.setStackTrace(
        new StackTraceElement[] {
          frame("dev.backstop.internal.run.AttemptContext"),
          frame("shop.Ledger"),
          frame("dev.backstop.internal.run.Attempt"),
          frame("java.lang.Thread")
        });

    assertThat(words.of(FailureKind.UNEXPECTED, failure).stackTrace())
        .contains("AttemptContext")
        .endsWith("shop.Ledger.run(File.java:1)");
  }

  private static StackTraceElement frame(String type) {
    return new StackTraceElement(type, "run", "File.java", 1);
  }
}
