package dev.backstop.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationTextTest {
  @ParameterizedTest
  @CsvSource({
    "500ms, PT0.5S, 500ms",
    "30 s, PT30S, 30s",
    "' 5m ', PT5M, 5m",
    "1h30m, PT1H30M, 90m",
    "1h 30m, PT1H30M, 90m",
    "1m5ms, PT1M0.005S, 60005ms",
    "1w2d3h4m5s, P9DT3H4M5S, 788645s",
    "2w, P14D, 14d",
    "+30S, PT30S, 30s",
    "010MS, PT0.01S, 10ms",
    "1500us, PT0.0015S, 1500us",
    "7ns, PT0.000000007S, 7ns",
    "0s, PT0S, 0s",
    "pt1.5s, PT1.5S, 1500ms",
    "P2D, P2D, 2d"
  })
  void readsEachSpellingAndWritesOneThatItReads(String text, Duration meant, String written) {
    assertThat(DurationText.parse(text)).contains(meant);
    assertThat(DurationText.format(meant)).isEqualTo(written);
    assertThat(DurationText.parse(written)).contains(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "+",
        "30",
        "s",
        "1.5h",
        "-5s",
        "-PT5S",
        "30m1h",
        "1h1h",
        "1h30",
        "3mo",
        "1y",
        "P1M",
        "2026-12-25",
        "99999999999999999999s",
        "9999999999999999w"
      })
  void guessesAtNothingElse(String text) {
    assertThat(DurationText.parse(text)).isEmpty();
  }
}
