package dev.backstop.internal.common;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoopsTest {
  private final AtomicLong now = new AtomicLong();
  private final CompletableFuture<Throwable> crash = new CompletableFuture<>();
  private final Activity activity = new Activity(now::get);
  private final Loops loops = new Loops(new Threads("ledger", crash::complete), activity, now::get);

  @AfterEach
  void stop() {
    loops.stop();
    assertThat(crash).isNotDone();
  }

  @Test
  void aLoopEndsItsThreadWhenIdleAndGetsAnotherWhenWoken() throws Exception {
    BlockingQueue<Thread> rounds = new LinkedBlockingQueue<>();
    Semaphore mayEnd = new Semaphore(0);
    loops.add(
        "commit",
        () -> {
          rounds.add(Thread.currentThread());
          mayEnd.acquire();
        });
    loops.start();
    Thread first = rounds.poll(1, MINUTES);

    pass(Duration.ofMinutes(1));
    activity.following(() -> true).runOnce();
    mayEnd.release();
    assertThat(rounds.poll(1, MINUTES)).isSameAs(first);

    pass(Duration.ofMinutes(1));
    activity.following(() -> false).runOnce();
    mayEnd.release();
    first.join(MINUTES.toMillis(1));
    pass(Duration.ofHours(1));
    assertThat(first.isAlive()).isFalse();
    assertThat(loops.stuckFor(Duration.ofMinutes(5))).isEmpty();

    activity.wake();
    assertThat(rounds.poll(1, MINUTES)).isNotNull().isNotSameAs(first);
  }

  @Test
  void aPeriodicJobThatHangsIsStuckDelaysNoOtherAndIsInterruptedByAStop() throws Exception {
    CountDownLatch hanging = new CountDownLatch(1);
    CountDownLatch interrupted = new CountDownLatch(1);
    CountDownLatch beats = new CountDownLatch(5);
    loops.addPeriodic(
        "depth",
        () -> {
          hanging.countDown();
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            interrupted.countDown();
          }
          return Duration.ZERO;
        });
    loops.addPeriodic(
        "heartbeat",
        () -> {
          if (hanging.getCount() == 0) {
            beats.countDown();
          }
          return Duration.ofMillis(1);
        });
    loops.start();

    assertThat(beats.await(1, MINUTES)).isTrue();
    pass(Duration.ofMinutes(6));
    assertThat(loops.stuckFor(Duration.ofMinutes(5))).contains("backstop-ledger-depth");
    loops.stop();
    assertThat(interrupted.getCount()).isZero();
  }

  private void pass(Duration time) {
    now.addAndGet(time.toNanos());
  }
}
