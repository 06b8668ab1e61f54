package dev.backstop.postgres.internal.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.triage.Redrive.State;
import dev.backstop.triage.RedriveOptions;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RedrivePacingTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final int NO_CEILING = Integer.MAX_VALUE;

  @Test
  void skippedMessagesDoNotCountAsCanary() {
    RedrivePacing pace = pace(RedriveOptions.defaults(), 100);
    pace.fed(START, 6, 4);
    pace.finished(4, 0, 2);

    assertThat(pace.state).isEqualTo(State.CANARY);
    assertThat(pace.room(START, NO_CEILING)).isEqualTo(6);
  }

  @Test
  void failedCanaryStartsNoMoreAndStopsOnceItsResultsAreIn() {
    RedrivePacing pace = pace(RedriveOptions.defaults(), 100);
    pace.fed(START, 5, 0);
    pace.finished(0, 1, 0);
    assertThat(pace.room(START, NO_CEILING)).isZero();
    assertThat(pace.state).isEqualTo(State.CANARY);

    pace.finished(4, 0, 0);
    assertThat(pace.state).isEqualTo(State.STOPPED);
    assertThat(pace.stoppedBecause).isEqualTo("1 of the 5 in the canary failed again");
  }

  @Test
  void scatteredFailuresPassButALateRunOfThemStops() {
    RedrivePacing pace = pace(RedriveOptions.defaults().canary(0), 1_000_000);
    for (int i = 0; i < 1000; i++) {
      pace.fed(START, 100, 0);
      pace.finished(95, 5, 0);
    }
    assertThat(pace.state).isEqualTo(State.RUNNING);

    pace.fed(START, 10, 0);
    pace.finished(0, 10, 0);
    assertThat(pace.state).isEqualTo(State.STOPPED);
  }

  @Test
  void anyScheduleKeepsToTheRateAndTheCeilingAndFinishes() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      double rate = Math.pow(10, 4 * random.nextDouble());
      int ceiling = 1 + random.nextInt(5000);
      int total = 1 + random.nextInt(2000);
      RedrivePacing pace =
          pace(RedriveOptions.defaults().rate(rate).canary(random.nextInt(20)), total);
      long started = 0;
      for (long millis = 0; !pace.state.ended(); millis += random.nextInt(400)) {
        Instant now = START.plusMillis(millis);
        int room = pace.room(now, ceiling);
        if (room > 0) {
          pace.fed(now, room, 0);
        }
        started += room;
        assertThat((double) started).as("seed %d", seed).isLessThan(1.001 + rate * millis / 1000);
        assertThat(pace.inFlight).as("seed %d", seed).isLessThanOrEqualTo(ceiling);
        pace.finished(random.nextInt(pace.inFlight + 1), 0, 0);
      }
      assertThat(pace.processed).as("seed %d", seed).isEqualTo(total);
    }
  }

  private static RedrivePacing pace(RedriveOptions options, long total) {
    RedrivePacing pace = new RedrivePacing(options, total);
    pace.state = options.canary() > 0 ? State.CANARY : State.RUNNING;
    pace.nextFeedAt = START;
    return pace;
  }
}
