package dev.backstop.internal.effects;

import dev.backstop.internal.policy.WaitException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call's way through a guard, on the handler's thread: it takes the permits, tells the breaker
 * and the meters one outcome, and decides whether a failure is the message's or an outage.
 */
final class Passage implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Passage.class);
  private static final Duration LEAST_SPREAD = Duration.ofMillis(500);

  private final GuardedDependency dependency;
  private final DependencySettings settings;
  private final DependencyUse use;
  private final Guard guard;
  private final Breaker.Permit permit;
  private final Failures failures;
  private final long startedAt = System.nanoTime();
  private final List<Slots> handlerSlots = new ArrayList<>(2);
  private long tryStartedAt;
  private @Nullable CallOutcome outcome;

  private Passage(
      GuardedDependency dependency,
      DependencyUse use,
      Guard guard,
      Breaker.Permit permit,
      Failures failures) {
    this.dependency = dependency;
    this.settings = dependency.guards().settings();
    this.use = use;
    this.guard = guard;
    this.permit = permit;
    this.failures = failures;
  }

  /**
   * Gets past the breaker.
   *
   * @throws WaitException if refused
   */
  static Passage open(
      GuardedDependency dependency, DependencyUse use, UUID step, Failures failures) {
    Guards guards = dependency.guards();
    String key = dependency.key();
    Guard guard = key == null ? guards.unkeyed() : guards.of(key);
    if (guard == null) {
      use.count(CallOutcome.BULKHEAD_FULL);
      throw waitFor(dependency, use, guards.unkeyed(), CallOutcome.BULKHEAD_FULL);
    }
    Breaker.Permit permit = guard.breaker().admit(step);
    if (permit == null) {
      use.count(CallOutcome.BREAKER_OPEN);
      throw waitFor(dependency, use, guard, CallOutcome.BREAKER_OPEN);
    }
    return new Passage(dependency, use, guard, permit, failures);
  }

  DependencySettings settings() {
    return settings;
  }

  Slots bulkhead() {
    return guard.bulkhead();
  }

  /**
   * Takes what the first try needs. The caller then owes the bulkhead a release.
   *
   * @throws WaitException if refused
   */
  void admitFirstTry() throws InterruptedException {
    boolean seated =
        (dependency.key() == null || takeHandlerSlot(guard.handlersOf(use)))
            && takeHandlerSlot(use.handlers());
    CallOutcome refusal = seated ? admitTry() : CallOutcome.BULKHEAD_FULL;
    if (refusal != null) {
      outcome = refusal;
      permit.release();
      throw waitFor(dependency, use, guard, refusal);
    }
  }

  /** Pauses and takes what one more try needs. False if the call must end with its last failure. */
  boolean admitRetry(int failedTries, Throwable failure) throws InterruptedException {
    if (failedTries >= settings.tries().maxAttempts()
        || Failures.isRefusal(failure)
        || !failures.isUnavailable(failure)
        || permit.isVoid()) {
      return false;
    }
    Duration pause = settings.tries().delayAfter(failedTries, ThreadLocalRandom.current());
    Duration asked = Failures.retryAfter(failure);
    pause = asked.compareTo(pause) > 0 ? asked : pause;
    if (pause.compareTo(Duration.ofNanos(nanosLeft())) >= 0) {
      return false;
    }
    TimeUnit.NANOSECONDS.sleep(pause.toNanos());
    return admitTry() == null;
  }

  /** How long to wait for the try that was just admitted. */
  long tryTimeout() {
    return Math.min(settings.timeout().toNanos(), nanosLeft());
  }

  /** The failure of a try that did not end in time. */
  RuntimeException timeout() {
    return new CallTimeoutException(
        "%s did not answer within its timeout (%s)".formatted(dependency, settings.timeout()));
  }

  void succeeded() {
    outcome = CallOutcome.SUCCESS;
    guard.sawLatency(System.nanoTime() - tryStartedAt);
    if (permit.succeeded()) {
      log.info("The breaker of {} closed; its parked messages return gradually", dependency);
    }
  }

  /** Ends the call, and gives what to throw: the failure itself, or a wait if it is an outage. */
  Throwable failed(Throwable failure) {
    if (!failures.isUnavailable(failure)) {
      outcome = CallOutcome.ERROR;
      permit.release();
      return failure;
    }
    outcome = failure instanceof CallTimeoutException ? CallOutcome.TIMEOUT : CallOutcome.FAILURE;
    if (permit.failed()) {
      log.warn(
          "The breaker of {} opened after {}. Messages that need it are parked and spend no"
              + " attempts; a probe goes after {}",
          dependency,
          failure.getClass().getName(),
          settings.openFor());
    }
    boolean refused = Failures.isRefusal(failure);
    if (!refused && !permit.isVoid()) {
      return failure;
    }
    Duration earliest =
        Collections.max(
            List.of(
                refused ? settings.openFor() : guard.breaker().untilProbe(),
                Failures.retryAfter(failure)));
    return new WaitException(
        "%s is unavailable".formatted(dependency),
        guard.returnAfter(earliest, settings.openFor(), use.handlerShare()),
        failure);
  }

  @Override
  public void close() {
    if (outcome == null) {
      permit.release();
    } else {
      use.count(outcome);
    }
    handlerSlots.forEach(slots -> slots.release(outcome == CallOutcome.SUCCESS));
  }

  private boolean takeHandlerSlot(Slots slots) throws InterruptedException {
    return slots.take(patience()) && handlerSlots.add(slots);
  }

  /** Takes a bulkhead slot and waits for a turn; otherwise says what refused. */
  private @Nullable CallOutcome admitTry() throws InterruptedException {
    if (!guard.bulkhead().take(patience())) {
      return CallOutcome.BULKHEAD_FULL;
    }
    boolean admitted = false;
    try {
      long turn = guard.reserveTurn();
      if (turn < 0 || turn >= nanosLeft()) {
        return CallOutcome.RATE_LIMITED;
      }
      TimeUnit.NANOSECONDS.sleep(turn);
      admitted = !permit.isVoid();
      tryStartedAt = System.nanoTime();
      return admitted ? null : CallOutcome.BREAKER_OPEN;
    } finally {
      if (!admitted) {
        guard.bulkhead().release(false);
      }
    }
  }

  private long patience() {
    return Math.min(settings.maxWait().toNanos(), nanosLeft() / 2);
  }

  private long nanosLeft() {
    return settings.totalTimeout().toNanos() - (System.nanoTime() - startedAt);
  }

  private static WaitException waitFor(
      GuardedDependency dependency, DependencyUse use, Guard guard, CallOutcome refusal) {
    String reason =
        switch (refusal) {
          case BREAKER_OPEN -> "the breaker of %s is open";
          case RATE_LIMITED -> "the rate limit of %s is reached";
          default -> "the bulkhead of %s is full";
        };
    Duration spread =
        refusal == CallOutcome.BREAKER_OPEN
            ? dependency.guards().settings().openFor()
            : LEAST_SPREAD;
    return new WaitException(
        reason.formatted(dependency),
        guard.returnAfter(guard.breaker().untilProbe(), spread, use.handlerShare()));
  }
}
