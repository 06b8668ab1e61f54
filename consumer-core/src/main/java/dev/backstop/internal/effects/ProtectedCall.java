package dev.backstop.internal.effects;

import dev.backstop.internal.policy.WaitException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call to a dependency, on the handler's thread. It asks each protection in turn: the breaker,
 * the handler share, the bulkhead and the rate limit. It then reports one outcome to the breaker
 * and the meters, and decides whether a failure is the message's own or an outage.
 */
final class ProtectedCall implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ProtectedCall.class);
  private static final Duration LEAST_SPREAD = Duration.ofMillis(500);

  private final ProtectedDependency dependency;
  private final DependencySettings settings;
  private final ConsumerDependency use;
  private final Protections protections;
  private final RateLimit rateLimit;
  private final DependencyBreaker.Permit permit;
  private final CallFailures failures;
  private final CallTimeouts timeouts;
  private final CallRetries retries;
  private final List<Bulkhead> enteredShares = new ArrayList<>(2);
  private long tryStartedAt;
  private @Nullable CallOutcome outcome;

  private ProtectedCall(
      ProtectedDependency dependency,
      ConsumerDependency use,
      Protections protections,
      DependencyBreaker.Permit permit,
      CallFailures failures) {
    this.dependency = dependency;
    this.settings = dependency.protections().settings();
    this.use = use;
    this.protections = protections;
    this.rateLimit = use.rateLimits().of(protections);
    this.permit = permit;
    this.failures = failures;
    this.timeouts = new CallTimeouts(settings);
    this.retries = new CallRetries(settings.tries(), failures);
  }

  /**
   * Gets past the breaker.
   *
   * @throws WaitException if refused
   */
  static ProtectedCall open(
      ProtectedDependency dependency,
      ConsumerDependency use,
      UUID step,
      CallRules rules,
      CallFailures failures) {
    ProtectionsByKey byKey = dependency.protections();
    String key = dependency.key();
    Protections protections = key == null ? byKey.unkeyed() : byKey.of(key);
    if (protections == null) {
      use.meters().count(CallOutcome.BULKHEAD_FULL);
      throw waitFor(dependency, use, byKey.unkeyed(), CallOutcome.BULKHEAD_FULL);
    }
    DependencyBreaker.Permit permit =
        rules.informsBreakers()
            ? protections.breaker().admit(step)
            : protections.breaker().admitUncounted(step);
    if (permit == null) {
      use.meters().count(CallOutcome.BREAKER_OPEN);
      throw waitFor(dependency, use, protections, CallOutcome.BREAKER_OPEN);
    }
    return new ProtectedCall(dependency, use, protections, permit, failures);
  }

  DependencySettings settings() {
    return settings;
  }

  Bulkhead bulkhead() {
    return protections.bulkhead();
  }

  /**
   * Takes what the first try needs. The caller then owes the bulkhead a release.
   *
   * @throws WaitException if refused
   */
  void admitFirstTry() throws InterruptedException {
    CallOutcome refusal = enterHandlerShare() ? admitTry() : CallOutcome.BULKHEAD_FULL;
    if (refusal != null) {
      outcome = refusal;
      permit.release();
      Optional<Duration> booked =
          refusal == CallOutcome.RATE_LIMITED ? rateLimit.bookReturn(timeouts) : Optional.empty();
      throw booked.isPresent()
          ? new WaitException(reason(dependency, refusal), booked.get())
          : waitFor(dependency, use, protections, refusal);
    }
  }

  /** Pauses and takes what one more try needs. False if the call must end with its last failure. */
  boolean admitRetry(int failedTries, Throwable failure) throws InterruptedException {
    Optional<Duration> pause =
        retries.pauseAfter(failedTries, failure, Duration.ofNanos(timeouts.nanosLeft()));
    if (pause.isEmpty() || permit.isVoid()) {
      return false;
    }
    TimeUnit.NANOSECONDS.sleep(pause.get().toNanos());
    return admitTry() == null;
  }

  /** How long to wait for the try that was just admitted. */
  long tryTimeout() {
    return timeouts.nanosForTry();
  }

  /** The failure of a try that did not end in time. */
  RuntimeException timeout() {
    return new CallTimeoutException(
        "%s did not answer within its timeout (%s)".formatted(dependency, settings.timeout()));
  }

  void succeeded() {
    outcome = CallOutcome.SUCCESS;
    use.recovery().answered(settings.name());
    protections.sawLatency(System.nanoTime() - tryStartedAt);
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
    use.recovery().failed(settings.name());
    if (permit.failed()) {
      log.warn(
          "The breaker of {} opened after {}. Messages that need it are parked and spend no"
              + " attempts; a probe goes after {}",
          dependency,
          failure.getClass().getName(),
          settings.openFor());
    }
    boolean refused = CallFailures.isRefusal(failure);
    if (!refused && !permit.isVoid()) {
      return failure;
    }
    Duration earliest =
        Collections.max(
            List.of(
                refused ? settings.openFor() : protections.breaker().untilProbe(),
                CallFailures.retryAfter(failure)));
    return new WaitException(
        "%s is unavailable".formatted(dependency),
        protections.returnAfter(earliest, settings.openFor(), use.handlerShare().size()),
        failure);
  }

  @Override
  public void close() {
    if (outcome == null) {
      permit.release();
    } else {
      use.meters().count(outcome);
    }
    enteredShares.forEach(share -> share.release(outcome == CallOutcome.SUCCESS));
  }

  private boolean enterHandlerShare() throws InterruptedException {
    HandlerShare handlers = use.handlerShare();
    for (Bulkhead share :
        dependency.key() == null ? handlers.unkeyed() : handlers.of(protections)) {
      if (!share.take(timeouts.nanosToWait())) {
        return false;
      }
      enteredShares.add(share);
    }
    return true;
  }

  /** Takes a bulkhead slot and waits for a turn; otherwise says what refused. */
  private @Nullable CallOutcome admitTry() throws InterruptedException {
    if (!protections.bulkhead().take(timeouts.nanosToWait())) {
      return CallOutcome.BULKHEAD_FULL;
    }
    boolean admitted = false;
    try {
      if (!rateLimit.awaitTurn(timeouts)) {
        return CallOutcome.RATE_LIMITED;
      }
      admitted = !permit.isVoid();
      tryStartedAt = System.nanoTime();
      return admitted ? null : CallOutcome.BREAKER_OPEN;
    } finally {
      if (!admitted) {
        protections.bulkhead().release(false);
      }
    }
  }

  private static WaitException waitFor(
      ProtectedDependency dependency,
      ConsumerDependency use,
      Protections protections,
      CallOutcome refusal) {
    Duration spread =
        refusal == CallOutcome.BREAKER_OPEN
            ? dependency.protections().settings().openFor()
            : LEAST_SPREAD;
    return new WaitException(
        reason(dependency, refusal),
        protections.returnAfter(
            protections.breaker().untilProbe(), spread, use.handlerShare().size()));
  }

  private static String reason(ProtectedDependency dependency, CallOutcome refusal) {
    String reason =
        switch (refusal) {
          case BREAKER_OPEN -> "the breaker of %s is open";
          case RATE_LIMITED -> "the rate limit of %s is reached";
          default -> "the bulkhead of %s is full";
        };
    return reason.formatted(dependency);
  }
}
