package dev.backstop.internal.effects;

import dev.backstop.TransientException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Resilience4j's circuit breaker, made to tell an outage from a bad message.
 *
 * <ul>
 *   <li>A step that keeps failing counts once, so it cannot open the breaker alone and then hide
 *       behind it without spending attempts.
 *   <li>Such a step may probe only after others have had their chance.
 *   <li>A call counts only in the state that admitted it, so a slow one cannot decide a probe.
 * </ul>
 */
final class DependencyBreaker {
  private static final int REMEMBERED = 128;

  private final DependencySettings settings;
  private final LongSupplier nanoTime;
  private final CircuitBreaker circuit;
  private final Set<UUID> failing = new LinkedHashSet<>();
  private long generation;
  private long openedAt;
  private long wantedAt;

  DependencyBreaker(DependencySettings settings, LongSupplier nanoTime) {
    this.settings = settings;
    this.nanoTime = nanoTime;
    this.circuit =
        CircuitBreaker.of(
            settings.name(),
            CircuitBreakerConfig.custom()
                .slidingWindowSize(settings.breakerWindow())
                .minimumNumberOfCalls(settings.breakerWindow())
                .failureRateThreshold(settings.breakerFailures() * 100f / settings.breakerWindow())
                .permittedNumberOfCallsInHalfOpenState(1)
                .build());
    fillWindow();
  }

  /** Asks to call; null if refused. A permit must end in exactly one of its three ways. */
  synchronized @Nullable Permit admit(UUID step) {
    if (!isClosed()) {
      wantedAt = nanoTime.getAsLong();
      long patience = settings.openFor().toNanos() * (failing.contains(step) ? 2 : 1);
      if (wantedAt - openedAt < patience) {
        return null;
      }
      // Resilience4j would time this by the wall clock.
      if (circuit.getState() == CircuitBreaker.State.OPEN) {
        circuit.transitionToHalfOpenState();
      }
    }
    return circuit.tryAcquirePermission() ? new Permit(step, generation, true) : null;
  }

  /** Like {@link #admit}, for a call that is no evidence, and so may not be a probe either. */
  synchronized @Nullable Permit admitUncounted(UUID step) {
    return isClosed() ? new Permit(step, generation, false) : null;
  }

  /** How long until a probe may go; zero if one may, or if the breaker is closed. */
  synchronized Duration untilProbe() {
    long left = settings.openFor().toNanos() - (nanoTime.getAsLong() - openedAt);
    return isClosed() ? Duration.ZERO : Duration.ofNanos(Math.max(0, left));
  }

  /** Whether it is open with messages waiting. Nothing would close one that nobody asks. */
  synchronized boolean isOpenAndWanted() {
    Duration longestAbsence = settings.openFor().plus(ReturnSchedule.WIDEST).multipliedBy(2);
    return !isClosed() && nanoTime.getAsLong() - wantedAt < longestAbsence.toNanos();
  }

  private boolean isClosed() {
    return circuit.getState() == CircuitBreaker.State.CLOSED;
  }

  /** Resilience4j judges only a full window, and the threshold must hold from the first call. */
  private void fillWindow() {
    for (int i = 0; i < settings.breakerWindow(); i++) {
      circuit.onSuccess(0, TimeUnit.NANOSECONDS);
    }
  }

  private boolean rememberFailing(UUID step) {
    boolean first = !failing.remove(step);
    failing.add(step);
    if (failing.size() > REMEMBERED) {
      failing.remove(failing.iterator().next());
    }
    return first;
  }

  /** The right to make one call. */
  final class Permit {
    private final UUID step;
    private final long admittedIn;
    private final boolean counts;

    private Permit(UUID step, long admittedIn, boolean counts) {
      this.counts = counts;
      this.step = step;
      this.admittedIn = admittedIn;
    }

    /** Whether the breaker has opened since it was given. */
    boolean isVoid() {
      synchronized (DependencyBreaker.this) {
        return admittedIn != generation;
      }
    }

    /** The call succeeded. Returns whether that closed the breaker. */
    boolean succeeded() {
      synchronized (DependencyBreaker.this) {
        // Its step is still remembered as failing, since the other part of a split batch may be.
        if (!counts || isVoid()) {
          return false;
        }
        boolean probe = !isClosed();
        circuit.onSuccess(0, TimeUnit.NANOSECONDS);
        if (probe) {
          fillWindow();
        }
        return probe;
      }
    }

    /** The call failed. Returns whether that opened a breaker that was closed. */
    boolean failed() {
      synchronized (DependencyBreaker.this) {
        if (!counts) {
          return false;
        }
        boolean first = rememberFailing(step);
        boolean probe = !isClosed();
        if (isVoid() || !(first || probe)) {
          return false;
        }
        circuit.onError(0, TimeUnit.NANOSECONDS, new TransientException("the call failed"));
        if (isClosed()) {
          return false;
        }
        generation++;
        openedAt = nanoTime.getAsLong();
        wantedAt = openedAt;
        return !probe;
      }
    }

    /** The call says nothing about the dependency's health. */
    void release() {
      synchronized (DependencyBreaker.this) {
        if (counts && !isVoid()) {
          circuit.releasePermission();
        }
      }
    }
  }
}
