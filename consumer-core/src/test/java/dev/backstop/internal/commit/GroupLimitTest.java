package dev.backstop.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class GroupLimitTest {
  @Test
  void itHalvesOnContentionAndRecoversInCalm() {
    GroupLimit limit = new GroupLimit();
    limit.contended(400, 0);
    limit.contended(400, 0);

    assertThat(limit.at(0)).isEqualTo(100);
    assertThat(limit.at(TimeUnit.SECONDS.toNanos(2))).isBetween(101, 200);
    assertThat(limit.at(TimeUnit.MINUTES.toNanos(1))).isEqualTo(GroupLimit.MAX);
  }
}
