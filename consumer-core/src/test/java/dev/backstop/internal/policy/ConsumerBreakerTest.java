package dev.backstop.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.FailureKind;
import dev.backstop.internal.common.NanoClock;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConsumerBreakerTest {
  @Test
  void failuresAmongSuccessesNeverOpenIt() {
    SplittableRandom random = new SplittableRandom(3);
    ConsumerBreaker breaker = new ConsumerBreaker("ledger", 50, false, NanoClock.SYSTEM);
    for (int i = 0; i < 100_000; i++) {
      if (random.nextInt(3) == 0) {
        assertThat(breaker.excuses(FailureKind.TRANSIENT, true)).isFalse();
      } else {
        breaker.succeeded();
      }
    }
  }

  @Test
  void onlyDistinctTransientFailuresOpenItAndOneSuccessClosesIt() {
    ConsumerBreaker breaker = new ConsumerBreaker("ledger", 10, false, NanoClock.SYSTEM);
    for (int i = 0; i < 100; i++) {
      breaker.excuses(FailureKind.TRANSIENT, false);
      breaker.excuses(FailureKind.UNEXPECTED, true);
    }
    for (int i = 0; i < 100; i++) {
      breaker.excuses(FailureKind.TRANSIENT, true);
      breaker.excuses(FailureKind.PERMANENT, true);
    }
    IntStream.range(0, 10).forEach(i -> breaker.succeeded());
    assertThat(breaker.isOpen()).isFalse();

    assertThat(
            IntStream.range(0, 10)
                .filter(i -> !breaker.excuses(FailureKind.TRANSIENT, true))
                .count())
        .isEqualTo(8);
    assertThat(breaker.excuses(FailureKind.PERMANENT, true)).isFalse();

    breaker.succeeded();
    assertThat(breaker.excuses(FailureKind.TRANSIENT, true)).isFalse();
  }
}
