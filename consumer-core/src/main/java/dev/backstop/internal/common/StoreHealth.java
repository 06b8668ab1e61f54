package dev.backstop.internal.common;

import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the store can be used. Any failed call takes it down; only a heartbeat brings it up. */
public final class StoreHealth {
  private static final Logger log = LoggerFactory.getLogger(StoreHealth.class);
  private static final long RECHECK_MILLIS = 50;

  private final String consumer;
  private final AtomicReference<@Nullable String> outage = new AtomicReference<>();
  private final NanoClock clock;
  private volatile long lastDownAt;

  /** Starts up. */
  public StoreHealth(String consumer, NanoClock clock) {
    this.consumer = consumer;
    this.clock = clock;
    this.lastDownAt = clock.now();
  }

  /** Notes a failed call. */
  public void down(StoreUnavailableException failure) {
    lastDownAt = clock.now();
    if (outage.getAndSet(String.valueOf(failure.getMessage())) == null) {
      log.warn(
          "Consumer {} is paused. {}. It spends no attempts, and resumes by itself.",
          consumer,
          failure.getMessage());
    }
  }

  /** Notes a successful heartbeat. */
  public void up() {
    if (outage.get() != null) {
      lastDownAt = clock.now();
      outage.set(null);
      log.info("Consumer {} reaches the store again, and resumes.", consumer);
    }
  }

  /** What is wrong, or null. */
  public @Nullable String outage() {
    return outage.get();
  }

  /** Whether the store can be used. */
  public boolean isUp() {
    return outage.get() == null;
  }

  /** Whether it has been down at any time since this reading of the clock. */
  public boolean wasDownSince(long reading) {
    return !isUp() || lastDownAt - reading > 0;
  }

  /** Waits until it is up. */
  public void awaitUp() throws InterruptedException {
    while (!isUp()) {
      Thread.sleep(RECHECK_MILLIS);
    }
  }

  /** Makes a call that can be left for the next round. False if the store failed it. */
  public boolean attempt(Runnable call) {
    return ask(() -> {
          call.run();
          return true;
        })
        .isPresent();
  }

  /** Asks what can be left for the next round. Empty if the store failed it. */
  public <R> Optional<R> ask(Supplier<R> call) {
    try {
      return Optional.of(call.get());
    } catch (StoreUnavailableException e) {
      down(e);
    } catch (StoreBusyException e) {
      log.debug("The store is busy; consumer {} will try again", consumer, e);
    }
    return Optional.empty();
  }

  /** Repeats a call until the store answers it. */
  public <R> R insist(Supplier<R> call) throws InterruptedException {
    while (true) {
      awaitUp();
      try {
        return call.get();
      } catch (StoreUnavailableException e) {
        down(e);
      } catch (StoreBusyException e) {
        Thread.sleep(RECHECK_MILLIS);
      }
    }
  }
}
