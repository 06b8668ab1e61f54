package dev.backstop.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharingPaceTest {
  private static final long SECOND = 1_000_000_000L;
  private static final long MILLI = 1_000_000L;

  private final SharingPace pace = new SharingPace(50, SharingPace.LONGEST, 0);

  @Test
  void rareFailuresNeverPauseIt() {
    for (int i = 0; i < 1_000; i++) {
      pace.committed(50, MILLI);
      assertThat(pace.setBack(Setback.FAILURE, 25, i)).isEmpty();
    }
    assertThat(pace.size(1_000)).isEqualTo(50);
  }

  @Test
  void wastingMoreThanItSavesPausesIt() {
    assertThat(pace.setBack(Setback.CALL, 100, 0)).isEmpty();
    assertThat(pace.setBack(Setback.CALL, 1, 0)).contains(Duration.ofSeconds(1));
    assertThat(pace.size(SECOND - 1)).isEqualTo(1);
    assertThat(pace.size(SECOND)).isEqualTo(50);
  }

  @Test
  void pausesDoubleUpToAMinuteAndStartOverAfterCalm() {
    List<Long> seconds = new ArrayList<>();
    long now = 0;
    for (int i = 0; i < 8; i++) {
      Duration pause = pace.setBack(Setback.LOCK_CONFLICT, 1, now).orElseThrow();
      assertThat(pace.setBack(Setback.LOCK_CONFLICT, 1, now + 1)).isEmpty();
      seconds.add(pause.toSeconds());
      now += pause.toNanos();
    }
    assertThat(seconds).containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 60L, 60L);
    assertThat(pace.setBack(Setback.LOCK_CONFLICT, 1, now + 10 * SECOND))
        .contains(Duration.ofSeconds(1));
  }

  @ParameterizedTest
  @CsvSource({"1, 50", "24, 10", "5000, 2"})
  void slowHandlersGetSmallTransactions(long millisEach, int size) {
    for (int i = 0; i < 40; i++) {
      pace.committed(2, 2 * millisEach * MILLI);
    }
    assertThat(pace.size(0)).isEqualTo(size);
  }

  @Test
  void aDuplicateMakesItExpectMoreForAMinute() {
    assertThat(pace.expectsCopies(0)).isFalse();
    assertThat(pace.setBack(Setback.DUPLICATE, 1, SECOND)).isEmpty();
    assertThat(pace.expectsCopies(60 * SECOND)).isTrue();
    assertThat(pace.expectsCopies(61 * SECOND)).isFalse();
  }
}
