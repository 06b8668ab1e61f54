package dev.backstop.internal.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QueuedBytesTest {
  private static final int KB = 1_024;

  private final QueuedBytes queued = new QueuedBytes(200 * KB, System::nanoTime);

  @Test
  void whenUnfinishedAttemptsHoldItAllOneOfThemGoesOnAndThenAnother() {
    QueuedBytes.Share first = holding(25);
    QueuedBytes.Share second = holding(25);
    QueuedBytes.Share third = holding(25);
    assertThat(queued.newShare().tryAdd(2 * KB)).as("a newcomer").isFalse();
    assertThat(queued.newShare().tryAdd(100)).as("a tiny write").isTrue();

    assertThat(third.tryAdd(25 * KB)).isTrue();
    assertThat(first.tryAdd(500 * KB)).isTrue();
    assertThat(second.tryAdd(500 * KB)).isFalse();
    first.close();
    assertThat(second.tryAdd(500 * KB)).isTrue();
  }

  @Test
  void anAttemptThatGoesOnAfterItsTimeoutHoldsNothing() {
    QueuedBytes.Share late = holding(10);
    late.close();

    late.tryAdd(500 * KB);

    assertThat(queued.used()).isZero();
    assertThat(queued.newShare().tryAdd(500 * KB)).isTrue();
  }

  private QueuedBytes.Share holding(int kilobytes) {
    QueuedBytes.Share share = queued.newShare();
    assertThat(share.tryAdd((long) kilobytes * KB)).isTrue();
    return share;
  }
}
