package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.Inbound;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrashSuspectsTest {
  private final MessageRules rules = new MessageRules(Examples.HASHES);

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # strikes, start,       shares a decoder, a success checks the lease
          0, Run,                 true,  false
          1, RunAlone,            false, true
          2, RunAlone,            false, true
          3, RecordFailure CRASH, false, true
          """)
  void aMessageRunsAloneAfterOneDeathAndNotAtAllAfterTwoMore(
      int strikes, String start, boolean sharesDecoder, boolean fenced) {
    Inbound message = Examples.retried(1, Examples.history(0, strikes));
    Turn turn = new Turn(message, Examples.READY, false);

    assertThat(Examples.describe(rules.start(turn))).isEqualTo(start);
    assertThat(CrashSuspects.mayShareDecoder(message)).isEqualTo(sharesDecoder);
    assertThat(rules.succeeded(turn, List.of(), false).fenced() != null).isEqualTo(fenced);
  }

  @ParameterizedTest
  @CsvSource({"0, End DUPLICATE", "1, Commit Done fenced"})
  void aSuspectThatIsADuplicateLeavesNoRowToBeStruckAgain(int strikes, String expected) {
    Turn turn =
        new Turn(
            Examples.retried(1, Examples.history(0, strikes)),
            new Admission.Duplicate(Examples.CLAIM, false),
            false);

    assertThat(Examples.describe(rules.admitted(turn))).isEqualTo(expected);
  }
}
