package dev.backstop.benchmarks.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("lengthy")
class ChaosTest {
  @TempDir Path directory;

  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void guaranteesHoldThroughAShortRunOnBothBrokers() throws Exception {
    Path log = directory.resolve("chaos.log");
    try (Jvms jvms = new Jvms()) {
      Process run =
          jvms.start(Chaos.class, List.of("--seed", "1", "--minutes", "0.4"), Map.of(), log);
      int status = run.waitFor();

      String output = Files.readString(log);
      assertThat(status).as(output).isZero();
      assertThat(output)
          .containsPattern("faults injected +[1-9]\\d* +[1-9]")
          .containsPattern("ledger rows +[1-9]\\d* +[1-9]")
          .containsPattern("by outside transactions +[1-9]\\d* +[1-9]")
          .containsPattern("as timers +[1-9]\\d* +[1-9]")
          .containsPattern("batches of several messages +[1-9]\\d* +[1-9]")
          .containsPattern("shared transactions committed +\\d+ +[1-9]")
          .containsPattern("records in the last reconciliation +0 +[1-9]")
          .contains("PASSED");
    }
  }

  @Test
  void badOptionsAreRefusedByName() {
    assertThatThrownBy(() -> Options.parse("--minutes", "0"))
        .hasMessage("--minutes must be from 0.1 to 240");
    assertThatThrownBy(() -> Options.parse("--seed")).hasMessage("--seed must be a whole number");
    assertThatThrownBy(() -> Options.parse("--broker", "sqs"))
        .hasMessage("--broker must be kafka or sqs-fifo");
    assertThatThrownBy(() -> Options.parse("--fast")).hasMessage("unknown option --fast");
  }
}
