package dev.backstop.benchmarks.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OptionsTest {
  @Test
  void handlersStandsForItsRows() {
    assertThat(Options.parse("--only", "sqs,handlers").only())
        .startsWith("sqs", "insert-50")
        .endsWith("jpa-50-remote");
  }

  @Test
  void resultsSayWhatMayHaveSlowedThem() {
    assertThat(Options.parse().caveats()).isEmpty();
    assertThat(Options.parse("--profile", "--warm-up", "10").caveats())
        .isEqualTo("under a profiler; warm-up cut to 10 s; ");
  }

  @Test
  void badOptionsAreRefusedByName() {
    assertThatThrownBy(() -> Options.parse("--runs", "0"))
        .hasMessage("--runs must be a whole number from 1 to 999");
    assertThatThrownBy(() -> Options.parse("--warm-up")).hasMessage("--warm-up needs a value");
    assertThatThrownBy(() -> Options.parse("--only", "jpa")).hasMessage("there is no row 'jpa'");
  }
}
