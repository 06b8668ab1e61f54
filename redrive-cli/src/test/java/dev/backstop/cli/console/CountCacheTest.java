package dev.backstop.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CountCacheTest {
  private final AtomicLong clock = new AtomicLong();
  private final AtomicInteger counted = new AtomicInteger();
  private final CountCache cache = new CountCache(clock::incrementAndGet);

  @AfterEach
  void close() {
    cache.close();
  }

  @Test
  void aCountThatWaitedOnceIsRenewedAtOnceAndThenAlwaysFresh() {
    assertThat(get(Duration.ofSeconds(30)).age()).isGreaterThanOrEqualTo(Duration.ofSeconds(30));

    await().atMost(Duration.ofSeconds(20)).until(() -> get(Duration.ZERO).value() > 1);

    assertThat(get(Duration.ZERO).value()).isEqualTo(counted.get());
    assertThat(get(Duration.ZERO).age()).isLessThan(Duration.ofSeconds(1));
  }

  @Test
  void aCountThatIsAlwaysSlowRestsButNeverForMoreThanAMinute() {
    Duration cost = Duration.ofSeconds(20);
    await().atMost(Duration.ofSeconds(20)).until(() -> get(cost).value() == 2);

    clock.addAndGet(Duration.ofSeconds(59).toNanos());
    await().during(Duration.ofMillis(200)).until(() -> get(cost).value() == 2);

    clock.addAndGet(Duration.ofSeconds(2).toNanos());
    await().atMost(Duration.ofSeconds(20)).until(() -> get(cost).value() == 3);
  }

  private CountCache.Counted<Integer> get(Duration cost) {
    return cache.get(
        "status",
        () -> {
          clock.addAndGet(cost.toNanos());
          return counted.incrementAndGet();
        });
  }
}
