package dev.backstop.internal;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.Environment;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.Settings;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Verdict;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A consumer's periodic work: its heartbeat, its depth, pruning and redrives. */
final class Housekeeping {
  private static final Logger log = LoggerFactory.getLogger(Housekeeping.class);
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final Duration PROBE = Duration.ofMillis(250);
  private static final Duration PRUNE_EVERY = Duration.ofSeconds(30);
  // Counting takes at most this share of the time, however many rows there are.
  private static final int COUNT_ONE_PART_IN = 50;

  private final Environment env;
  private final Upkeep upkeep;
  private final Runnable onResume;
  private volatile Upkeep.Depth depth;
  private boolean full;

  /** Reads the operator's pause and the depth first, so that a paused consumer starts paused. */
  Housekeeping(Environment env, Runnable onResume) {
    this.env = env;
    this.upkeep = env.store().upkeep();
    this.onResume = onResume;
    this.depth = upkeep.depth();
    applyLimits();
    beat();
    env.threads().loop("heartbeat", this::heartbeat);
    env.threads().loop("depth", this::count);
    env.threads().loop("prune", this::prune);
    env.threads().loop("redrive", this::redrive);
    addGauges(env.meters());
  }

  private void addGauges(Meters meters) {
    for (Verdict verdict : Verdict.values()) {
      meters.gauge(
          "backstop.dead.letters",
          () -> depth.deadLetters().getOrDefault(verdict.label(), 0L),
          "verdict",
          verdict.label());
    }
    meters.age("backstop.dead.letters.age", () -> depth.oldestDeadLetter());
    meters.gauge("backstop.parked", () -> depth.parked());
    meters.age("backstop.parked.age", () -> depth.oldestParked());
    meters.gauge("backstop.held.keys", () -> depth.heldKeys());
    meters.gauge("backstop.pool.active", () -> upkeep.pool().active());
    meters.gauge("backstop.pool.max", () -> upkeep.pool().max());
    meters.flag("backstop.store.up", env.storeHealth()::isUp);
    meters.flag("backstop.paused", () -> env.brakes().pausedBecause() != null);
  }

  private void beat() {
    env.brakes()
        .operator(
            upkeep
                .heartbeat(env.storeHealth().isUp() ? env.brakes().pausedBecause() : null)
                .orElse(null));
    env.storeHealth().up();
    onResume.run();
  }

  private void heartbeat() throws InterruptedException {
    Thread.sleep(PROBE.toMillis());
    if (env.storeHealth().isUp()) {
      Thread.sleep(HEARTBEAT.minus(PROBE).toMillis());
    }
    if (env.storeHealth().attempt(this::beat)) {
      env.storeHealth().attempt(upkeep::terminateStopped);
    }
  }

  private void count() throws InterruptedException {
    env.storeHealth().awaitUp();
    long began = System.nanoTime();
    env.storeHealth().attempt(() -> depth = upkeep.depth());
    applyLimits();
    long took = System.nanoTime() - began;
    TimeUnit.NANOSECONDS.sleep(
        Math.min(
            TimeUnit.MINUTES.toNanos(1), Math.max(HEARTBEAT.toNanos(), took * COUNT_ONE_PART_IN)));
  }

  private void applyLimits() {
    Settings.Capacity capacity = env.settings().capacity();
    long deadLetters = depth.deadLetters().values().stream().mapToLong(Long::longValue).sum();
    String reason = null;
    if (deadLetters >= capacity.maxDeadLetters()) {
      reason =
          "%d dead letters have reached maxDeadLetters (%d); redrive or discard some"
              .formatted(deadLetters, capacity.maxDeadLetters());
    } else if (depth.parked() >= capacity.maxParked()) {
      reason =
          "%d parked messages have reached maxParked (%d); intake resumes as they drain"
              .formatted(depth.parked(), capacity.maxParked());
    }
    if (reason != null && !full) {
      log.warn("Consumer {} takes no new messages: {}.", env.settings().name(), reason);
    }
    full = reason != null;
    env.brakes().full(reason);
  }

  private void redrive() throws InterruptedException {
    // Redriven messages are parked ones, and must leave live traffic its share of maxParked.
    int maxInFlight = (int) Math.min(Integer.MAX_VALUE, env.settings().capacity().maxParked() / 2);
    AtomicReference<Upkeep.Advance> step = new AtomicReference<>(new Upkeep.Advance(false, PROBE));
    if (env.brakes().mayRun()) {
      env.storeHealth().attempt(() -> step.set(upkeep.advanceRedrives(maxInFlight)));
    }
    Upkeep.Advance advance = requireNonNull(step.get());
    if (advance.parked()) {
      env.parkedDue().ring();
    }
    Thread.sleep(advance.next().toMillis());
  }

  private void prune() throws InterruptedException {
    env.storeHealth().awaitUp();
    long began = System.nanoTime();
    AtomicBoolean more = new AtomicBoolean();
    env.storeHealth().attempt(() -> more.set(upkeep.prune()));
    Duration pause =
        Collections.min(
            List.of(
                PRUNE_EVERY, env.settings().registration().retention().dividedBy(2).plus(PROBE)));
    // With a backlog it works half the time, which outruns the claims and leaves them room.
    TimeUnit.NANOSECONDS.sleep(more.get() ? System.nanoTime() - began : pause.toNanos());
  }
}
