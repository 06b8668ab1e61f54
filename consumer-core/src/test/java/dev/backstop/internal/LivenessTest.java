package dev.backstop.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.common.Threads;
import dev.backstop.spi.StoreUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LivenessTest {
  private final AtomicLong now = new AtomicLong();
  private final NanoClock clock = now::get;
  private final CompletableFuture<Throwable> crash = new CompletableFuture<>();
  private final Loops loops = new Loops(new Threads("ledger", crash::complete), clock);
  private final StoreHealth storeHealth = new StoreHealth("ledger", clock);
  private final AtomicInteger abandonedThreads = new AtomicInteger();
  private final Liveness liveness =
      new Liveness(
          List.of(loops), abandonedThreads::get, 10, Duration.ofSeconds(10), storeHealth, clock);

  @AfterEach
  void stop() {
    loops.stop();
  }

  @Test
  void aLoopThatStaysInOneRoundNeedsARestartUnlessTheStoreWasDown() throws Exception {
    CountDownLatch inRound = new CountDownLatch(1);
    loops.add(
        "commit",
        () -> {
          inRound.countDown();
          new CountDownLatch(1).await();
        });
    loops.start();
    inRound.await();

    pass(Duration.ofMinutes(6));
    assertThat(liveness.complaint()).isEmpty();
    pass(Duration.ofSeconds(1));
    assertThat(liveness.complaint())
        .contains("backstop-ledger-commit has made no progress for PT6M");

    storeHealth.down(new StoreUnavailableException("PostgreSQL is unavailable", null));
    pass(Duration.ofHours(1));
    storeHealth.up();
    assertThat(liveness.complaint()).isEmpty();
  }

  @Test
  void moreAbandonedThreadsThanHandlersNeedARestart() {
    abandonedThreads.set(10);
    assertThat(liveness.complaint()).isEmpty();
    abandonedThreads.set(11);
    assertThat(liveness.complaint()).contains("11 handler threads timed out and never returned");
  }

  @Test
  void whatEscapesALoopIsReportedAndAStopIsNot() throws Exception {
    Loops quiet = new Loops(new Threads("ledger", crash::complete), clock);
    quiet.addPeriodic("prune", () -> Duration.ofHours(1)).start();
    quiet.stop();
    assertThat(crash).isNotDone();

    IllegalStateException bug = new IllegalStateException("a bug");
    loops
        .addPeriodic(
            "depth",
            () -> {
              throw bug;
            })
        .start();

    assertThat(crash.get(1, TimeUnit.MINUTES)).isSameAs(bug);
  }

  private void pass(Duration time) {
    now.addAndGet(time.toNanos());
  }
}
