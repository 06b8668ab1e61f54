package dev.backstop.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TurnTakingTest {
  private long now;
  private final TurnTaking turns = new TurnTaking(() -> now);

  @Test
  void aSpellIsLongerOnlyIfTheLastOneWasNotEnough() {
    assertThat(turns.patience()).isNull();
    assertThat(List.of(spell(), spell(), spell(), spell())).containsExactly(8, 32, 120, 120);
    pass(60);
    assertThat(spell()).isEqualTo(8);
  }

  @Test
  void afterAMissedTurnNobodyWaitsUntilOneComesOrSomeSecondsPass() {
    turns.contended();
    turns.missed();
    assertThat(turns.patience()).isEqualTo(TurnTaking.NO_PATIENCE);
    turns.taken();
    assertThat(turns.patience()).isEqualTo(TurnTaking.PATIENCE);
    turns.missed();
    pass(4);
    turns.missed();
    pass(2);
    assertThat(turns.patience()).isEqualTo(TurnTaking.PATIENCE);
  }

  private int spell() {
    turns.contended();
    int seconds = 0;
    for (; turns.active(); seconds++) {
      pass(1);
    }
    return seconds;
  }

  private void pass(int seconds) {
    now += TimeUnit.SECONDS.toNanos(seconds);
  }
}
