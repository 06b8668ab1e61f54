package dev.backstop.internal.common;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.spi.StoreUnavailableException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class StoreHealthTest {
  private final StoreUnavailableException diskFull =
      new StoreUnavailableException("disk full", null, true);
  private final AtomicLong now = new AtomicLong();
  private final StoreHealth health = new StoreHealth("ledger", now::get);

  @Test
  void aHeartbeatEndsALostConnectionAtOnce() {
    health.down(new StoreUnavailableException("connection refused", null));
    health.up();
    assertThat(health.outage()).isNull();
  }

  @Test
  void aPartialOutageLetsWorkBeTriedAndLastsUntilThatGoesWell() {
    for (int i = 0; i < 10; i++) {
      health.down(diskFull);
      assertThat(health.isUp()).isFalse();
      health.up();
      assertThat(health.isUp()).isTrue();
      health.messageDone();
      beatAfter(4);
      assertThat(health.outage()).isEqualTo("disk full");
    }
    beatAfter(1);
    assertThat(health.outage()).isNull();
  }

  @Test
  void withNoMessageDoneSinceItOutlastsTheLongestWaitOfACommit() {
    health.messageDone();
    health.down(diskFull);
    health.up();
    beatAfter(29);
    assertThat(health.outage()).isNotNull();
    beatAfter(1);
    assertThat(health.outage()).isNull();
  }

  private void beatAfter(int seconds) {
    now.addAndGet(Duration.ofSeconds(seconds).toNanos());
    health.up();
  }
}
