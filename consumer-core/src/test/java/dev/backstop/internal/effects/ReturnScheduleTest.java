package dev.backstop.internal.effects;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReturnScheduleTest {
  private static final Duration SPACING = Duration.ofMillis(10);
  private static final Duration LEAST = Duration.ofMillis(500);

  private long now;
  private final Random random = new Random(6);
  private final ReturnSchedule schedule = new ReturnSchedule(() -> now);

  @Test
  void aBacklogReturnsOverAboutTheTimeNeededToServeIt() {
    Map<Long, Long> bySecond =
        refuse(2_000).collect(Collectors.groupingBy(Duration::toSeconds, Collectors.counting()));

    assertThat(Collections.max(bySecond.values())).isLessThan(300);
    assertThat(Collections.max(bySecond.keySet())).isBetween(20L, 40L);
  }

  @Test
  void nobodyIsSentAwayForMoreThanAMinuteAndAServedBacklogIsForgotten() {
    assertThat(refuse(50_000).max(Comparator.naturalOrder()).orElseThrow())
        .isLessThan(Duration.ofMinutes(1));

    now += Duration.ofMinutes(1).toNanos();
    assertThat(refuse(10)).allMatch(delay -> delay.compareTo(LEAST) < 0);
  }

  private Stream<Duration> refuse(int messages) {
    return Stream.generate(() -> schedule.next(SPACING, LEAST, random)).limit(messages);
  }
}
