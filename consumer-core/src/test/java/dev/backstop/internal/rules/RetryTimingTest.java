package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.AutoRedrives;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When dead letters of an outage are tried again, if the first probe goes after 10 s. */
class RetryTimingTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # seconds since the oldest failed, since the last redrive, fruitless ones, since a recovery, decision
             10,      ,  0,   , wait
             11,      ,  0,   , one of 10 s
              2,      ,  0,  1, wait
              3,      ,  0,  1, all of 1 s
              3,      ,  0,  5, wait
             60,     1,  0,   , all of 1 s
              5,    60,  0,   , wait
             60,    40,  1,   , wait
             60,    41,  1,   , one of 10 s
             60,     8,  1,  1, wait
             60,     9,  1,  1, all of 1 s
          99999, 40960, 99,   , wait
          99999, 40961, 99,   , one of 10 s
          """)
  void eachFruitlessRedriveMakesTheWaitFourTimesAsLong(
      long sinceOldest, Long sinceLast, int fruitless, Long sinceRecovery, String expected) {
    AutoRedrives.Retryable cause =
        new AutoRedrives.Retryable(
            "cause", Duration.ofSeconds(sinceOldest), 0, fruitless, seconds(sinceLast));

    Optional<RetryTiming.Retry> retry =
        new RetryTiming(Duration.ofSeconds(10)).decide(cause, seconds(sinceRecovery));

    assertThat(retry.map(RetryTimingTest::describe).orElse("wait")).isEqualTo(expected);
  }

  private static Duration seconds(Long seconds) {
    return seconds == null ? null : Duration.ofSeconds(seconds);
  }

  private static String describe(RetryTiming.Retry retry) {
    return "%s of %d s".formatted(retry.probe() ? "one" : "all", retry.failedBefore().toSeconds());
  }
}
