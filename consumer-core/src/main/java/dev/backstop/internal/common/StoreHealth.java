package dev.backstop.internal.common;

import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether the store can be used. Any failed call takes it down; only a heartbeat brings it up.
 *
 * <p>On a full disk a heartbeat may succeed while other writes fail, so it proves little. Work is
 * then tried again, but the outage lasts until that has gone well for a while.
 */
public final class StoreHealth {
  private static final Logger log = LoggerFactory.getLogger(StoreHealth.class);
  private static final long RECHECK_MILLIS = 50;
  private static final int MAX_LOGGED_CAUSES = 10;
  private static final Duration TRIAL = Duration.ofSeconds(5);
  // Longer than an outcome that could not be committed waits for its next try.
  private static final Duration TRIAL_WITH_NOTHING_DONE = Duration.ofSeconds(30);

  private final String consumer;
  private final NanoClock clock;
  private final Set<String> loggedCauses = new HashSet<>();
  private volatile boolean up = true;
  private volatile @Nullable String outage;
  private volatile boolean partial;
  private volatile boolean doneSinceFailure;
  private volatile long lastDownAt;
  private Runnable onOutage = () -> {};

  /** Starts up. */
  public StoreHealth(String consumer, NanoClock clock) {
    this.consumer = consumer;
    this.clock = clock;
    this.lastDownAt = clock.now();
  }

  /** Adds the meters of outages. */
  public synchronized void addMeters(Meters meters) {
    meters.flag("backstop.store.up", () -> outage == null);
    onOutage = meters.counter("backstop.store.outages")::increment;
  }

  /** Notes a failed call. */
  public synchronized void down(StoreUnavailableException failure) {
    lastDownAt = clock.now();
    up = false;
    doneSinceFailure = false;
    partial |= failure.isPartial();
    String cause = String.valueOf(failure.getMessage());
    if (outage != null) {
      // The first failure is often only a closed connection; a refused password shows after it.
      outage = cause;
      if (loggedCauses.size() < MAX_LOGGED_CAUSES && loggedCauses.add(cause)) {
        log.warn("Consumer {} is still paused. {}.", consumer, cause);
      }
    } else {
      outage = cause;
      loggedCauses.clear();
      loggedCauses.add(cause);
      onOutage.run();
      log.warn(
          "Consumer {} is paused. {}. It spends no attempts, and resumes by itself.",
          consumer,
          outage);
    }
  }

  /** Notes a successful heartbeat. */
  public synchronized void up() {
    if (!up) {
      lastDownAt = clock.now();
      up = true;
    }
    Duration trial = doneSinceFailure ? TRIAL : TRIAL_WITH_NOTHING_DONE;
    if (outage != null && (!partial || clock.since(lastDownAt).compareTo(trial) >= 0)) {
      outage = null;
      partial = false;
      log.info("Consumer {} can use the store again, and resumes.", consumer);
    }
  }

  /** Notes that a message has committed with its writes. */
  public void messageDone() {
    if (!doneSinceFailure) {
      doneSinceFailure = true;
    }
  }

  /** What people are to be told is wrong, or null. */
  public @Nullable String outage() {
    return outage;
  }

  /** Whether the outage is one that a heartbeat does not end by succeeding. */
  public boolean isPartial() {
    return partial;
  }

  /** Whether to call the store, which may be so before an {@link #outage()} has ended. */
  public boolean isUp() {
    return up;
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
