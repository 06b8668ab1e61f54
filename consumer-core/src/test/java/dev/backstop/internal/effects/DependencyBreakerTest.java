package dev.backstop.internal.effects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.Dependency;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class DependencyBreakerTest {
  private static final Duration OPEN_FOR = Duration.ofSeconds(10);

  private long now;
  private final DependencyBreaker breaker = breaker(3, 6);

  @Test
  void opensExactlyWhenEnoughOfTheWindowHasFailed() {
    Random random = new Random(4);
    for (int round = 0; round < 300; round++) {
      int window = random.nextInt(2, 101);
      int threshold = random.nextInt(2, window + 1);
      DependencyBreaker tested = breaker(threshold, window);
      Deque<Boolean> last = new ArrayDeque<>();
      double failureRate = random.nextDouble();
      for (int call = 0; call < 300 && Collections.frequency(last, true) < threshold; call++) {
        last.addLast(random.nextDouble() < failureRate);
        if (last.size() > window) {
          last.removeFirst();
        }
        DependencyBreaker.Permit permit = tested.admit(UUID.randomUUID());
        if (last.getLast()) {
          permit.failed();
        } else {
          permit.succeeded();
        }
        assertThat(permit.isVoid()).isEqualTo(Collections.frequency(last, true) >= threshold);
      }
    }
  }

  @Test
  void oneStepThatKeepsFailingNeverOpensIt() {
    UUID step = UUID.randomUUID();
    for (int i = 0; i < 100; i++) {
      assertThat(breaker.admit(step).failed()).isFalse();
    }
    assertThat(admitFresh()).isNotNull();
  }

  @Test
  void oneProbeGoesAtATimeAndDecides() {
    open();
    assertThat(admitFresh()).isNull();

    now += OPEN_FOR.toNanos();
    DependencyBreaker.Permit probe = admitFresh();
    assertThat(admitFresh()).isNull();
    probe.failed();
    assertThat(probe.isVoid()).isTrue();
    assertThat(breaker.untilProbe()).isEqualTo(OPEN_FOR);

    now += OPEN_FOR.toNanos();
    assertThat(admitFresh().succeeded()).isTrue();
    assertThat(breaker.isOpenAndWanted()).isFalse();
    open();
  }

  @Test
  void aProbeThatLearnsNothingMakesWayForAnother() {
    open();
    now += OPEN_FOR.toNanos();
    admitFresh().release();

    assertThat(admitFresh()).isNotNull();
  }

  @Test
  void aSlowCallFromBeforeItOpenedDoesNotDecideTheProbe() {
    DependencyBreaker.Permit slow = admitFresh();
    DependencyBreaker.Permit slower = admitFresh();
    open();
    now += OPEN_FOR.toNanos();
    DependencyBreaker.Permit probe = admitFresh();

    slow.succeeded();
    slower.release();

    assertThat(admitFresh()).isNull();
    assertThat(probe.succeeded()).isTrue();
  }

  @Test
  void aStepThatFailedProbesOnlyAfterOthersHadTheirChance() {
    UUID suspect = open();
    now += OPEN_FOR.toNanos();
    assertThat(breaker.admit(suspect)).isNull();

    now += OPEN_FOR.toNanos();
    assertThat(breaker.admit(suspect)).isNotNull();
  }

  @Test
  void anOpenBreakerThatNobodyAsksStopsBeingReported() {
    open();
    assertThat(breaker.isOpenAndWanted()).isTrue();

    now += Duration.ofHours(1).toNanos();
    assertThat(breaker.isOpenAndWanted()).isFalse();
  }

  /** Gives the last step that failed. */
  private UUID open() {
    assertThat(admitFresh().failed()).isFalse();
    assertThat(admitFresh().failed()).isFalse();
    UUID last = UUID.randomUUID();
    assertThat(breaker.admit(last).failed()).isTrue();
    return last;
  }

  private DependencyBreaker.Permit admitFresh() {
    return breaker.admit(UUID.randomUUID());
  }

  private DependencyBreaker breaker(int failures, int window) {
    Dependency dependency =
        Dependency.builder("psp").breaker(failures, window).openFor(OPEN_FOR).build();
    return new DependencyBreaker(
        ProtectedDependency.of(dependency).protections().settings(), () -> now);
  }
}
