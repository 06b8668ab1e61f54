package dev.backstop.internal.replay;

import dev.backstop.BackstopException;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Rereader;
import dev.backstop.spi.StoreBusyException;
import dev.backstop.spi.StoreUnavailableException;
import dev.backstop.triage.Redrive;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes replays that have no carrier, and gives each of its own a step in turn. */
public final class Carrier implements Loops.Periodic {
  private static final Logger log = LoggerFactory.getLogger(Carrier.class);
  private static final Duration IDLE = Duration.ofMillis(250);
  private static final Duration TAKE_EVERY = Duration.ofMillis(500);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
  private static final Duration GIVE_UP_AFTER = Duration.ofMinutes(10);

  private final String consumer;
  private final Replays replays;
  private final ReplayRuns runs;
  private final BooleanSupplier hasReplay;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final NanoClock clock;
  private final Map<Long, Carried> carried = new LinkedHashMap<>();
  private long takenAt;

  private static final class Carried {
    Replays.@Nullable Replay replay;
    @Nullable ReplayRun run;
    long dueAt;
    @Nullable Long failingSince;
  }

  /** {@code hasReplay} is the heartbeat's, so that a consumer with none asks the store nothing. */
  public Carrier(
      String consumer,
      Replays replays,
      ReplayRuns runs,
      BooleanSupplier hasReplay,
      StoreHealth storeHealth,
      Pauses pauses,
      NanoClock clock) {
    this.consumer = consumer;
    this.replays = replays;
    this.runs = runs;
    this.hasReplay = hasReplay;
    this.storeHealth = storeHealth;
    this.pauses = pauses;
    this.clock = clock;
    this.takenAt = clock.now() - TAKE_EVERY.toNanos();
  }

  @Override
  public Duration runOnce() {
    if (!hasReplay.getAsBoolean() || !pauses.mayRead()) {
      carried.clear();
      runs.disconnect();
      return IDLE;
    }
    if (clock.since(takenAt).compareTo(TAKE_EVERY) >= 0) {
      takenAt = clock.now();
      storeHealth.attempt(this::take);
    }
    long next = clock.now() + IDLE.toNanos();
    try {
      for (Carried each : carried.values()) {
        Replays.Replay replay = each.replay;
        if (replay != null && mayGoOn(replay)) {
          if (clock.now() - each.dueAt >= 0) {
            step(each, replay);
          }
          next = each.dueAt - next < 0 ? each.dueAt : next;
        }
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
    return Duration.ofNanos(Math.max(0, next - clock.now()));
  }

  private void take() {
    List<Replays.Replay> mine = replays.take();
    carried.keySet().retainAll(mine.stream().map(Replays.Replay::id).toList());
    runs.disconnectAllBut(carried.keySet());
    for (Replays.Replay replay : mine) {
      Carried each = carried.get(replay.id());
      if (each == null) {
        each = new Carried();
        each.dueAt = clock.now();
        carried.put(replay.id(), each);
      }
      Replays.Replay known = each.replay;
      if (known != null && known.term() != replay.term()) {
        each.run = null;
      }
      each.replay = replay;
    }
  }

  /** Finding a range and reconciling run no handler, so an operator's pause does not stop them. */
  private boolean mayGoOn(Replays.Replay replay) {
    return pauses.mayRun()
        || replay.kind() == Redrive.Kind.RECONCILIATION
        || ReplayRuns.lacksRange(replay);
  }

  /** After any failure it starts again from the store, which may have recorded the step or not. */
  private void step(Carried each, Replays.Replay replay) throws InterruptedException {
    Optional<Duration> next = Optional.empty();
    try {
      ReplayRun run = each.run != null ? each.run : runs.of(replay);
      each.run = run;
      next = run.step();
      each.failingSince = null;
      each.dueAt = clock.now() + next.orElse(Duration.ZERO).toNanos();
    } catch (StoreUnavailableException e) {
      storeHealth.down(e);
    } catch (StoreBusyException e) {
      log.debug("The store is busy; replay {} of consumer {} will go on", replay.id(), consumer, e);
    } catch (Rereader.GoneException e) {
      storeHealth.attempt(() -> replays.stop(replay.id(), String.valueOf(e.getMessage())));
    } catch (BackstopException e) {
      failed(each, replay, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      // No replay is worth the consumer. The exception's words may quote a message.
      log.debug("Replay {} of consumer {} failed", replay.id(), consumer, e);
      failed(each, replay, "it failed with " + e.getClass().getName());
    }
    if (next.isEmpty()) {
      each.replay = null;
      each.run = null;
    }
  }

  private void failed(Carried each, Replays.Replay replay, String trouble) {
    runs.disconnect();
    each.dueAt = clock.now() + AFTER_FAILURE.toNanos();
    Long since = each.failingSince;
    if (pauses.stopping()) {
      return;
    } else if (since == null) {
      each.failingSince = clock.now();
      log.warn(
          "Replay {} of consumer {} cannot go on, and tries again for {} minutes: {}",
          replay.id(),
          consumer,
          GIVE_UP_AFTER.toMinutes(),
          trouble);
    } else if (clock.since(since).compareTo(GIVE_UP_AFTER) > 0) {
      storeHealth.attempt(() -> replays.stop(replay.id(), trouble));
    }
  }
}
