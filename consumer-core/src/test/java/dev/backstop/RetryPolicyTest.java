package dev.backstop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
  private final SplittableRandom random = new SplittableRandom(20261225);

  @Test
  void everyDelayLiesInTheUpperHalfOfItsStep() {
    for (int round = 0; round < 5_000; round++) {
      long initial = random.nextLong(1, 100_000);
      long max = initial * random.nextLong(1, 100_000);
      int attempt =
          random.nextBoolean() ? random.nextInt(1, 70) : random.nextInt(1, Integer.MAX_VALUE);
      long step =
          BigInteger.valueOf(initial)
              .shiftLeft(Math.min(attempt - 1, 64))
              .min(BigInteger.valueOf(max))
              .longValueExact();

      Duration delay =
          RetryPolicy.exponential(Duration.ofMillis(initial), Duration.ofMillis(max))
              .delayAfter(attempt, random);

      assertThat(delay).isBetween(Duration.ofMillis(step).dividedBy(2), Duration.ofMillis(step));
    }
  }

  @Test
  void delaysAtTheCapStillDiffer() {
    RetryPolicy policy = RetryPolicy.exponential(Duration.ofSeconds(1), Duration.ofMinutes(5));

    assertThat(
            IntStream.range(0, 1_000)
                .mapToObj(i -> policy.delayAfter(63, random).toSeconds())
                .distinct())
        .hasSizeGreaterThan(140);
  }

  @Test
  void impossibleSettingsAreRefused() {
    Duration second = Duration.ofSeconds(1);

    assertThatThrownBy(() -> RetryPolicy.exponential(Duration.ZERO, second))
        .hasMessageContaining("positive");
    assertThatThrownBy(() -> RetryPolicy.exponential(second.plus(second), second))
        .hasMessageContainingAll("PT1S", "PT2S");
    assertThatThrownBy(() -> RetryPolicy.exponential(second, second).maxAttempts(0))
        .hasMessageContaining("at least 1");
  }
}
