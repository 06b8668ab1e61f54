package dev.backstop.internal.effects;

import dev.backstop.internal.policy.InDoubtException;
import dev.backstop.internal.policy.WaitException;
import dev.backstop.spi.Journal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run of an at-most-once step: permits, intent, call, result. From the intent on, the call's
 * own thread settles the journal, so it does not matter whether the handler is still waiting.
 */
final class AtMostOnceCall {
  private static final Duration LEAST_START_WINDOW = Duration.ofSeconds(2);

  private final Effects effects;
  private final Steps steps;
  private final Caller caller;
  private final ProtectedCall protectedCall;
  private final Journal.Intent intent;
  // How long the intent may take to commit. What is left of it lets a late result arrive.
  private final Duration startWindow;
  private final Duration deadline;
  private final CountDownLatch journalTried = new CountDownLatch(1);
  private long intendedAt;
  private volatile byte @Nullable [] result;
  private volatile boolean notPerformed;

  AtMostOnceCall(Effects effects, Caller caller, ProtectedCall protectedCall, String step) {
    this.effects = effects;
    this.steps = effects.steps();
    this.caller = caller;
    this.protectedCall = protectedCall;
    this.intent = new Journal.Intent(caller.effectsHash(), step, UUID.randomUUID());
    Duration timeout = protectedCall.settings().timeout();
    this.startWindow = Collections.max(List.of(timeout, LEAST_START_WINDOW));
    this.deadline = startWindow.plus(timeout);
  }

  /** Gives the step's result as JSON, whoever ran it. Throws what the call throws. */
  byte @Nullable [] run(Callable<?> call) throws InterruptedException {
    protectedCall.admitFirstTry();
    long timeout = protectedCall.tryTimeout();
    Journal.Step step = intend();
    if (!step.nonce().equals(intent.nonce())) {
      protectedCall.bulkhead().release(true);
      if (step.happened()) {
        return step.result();
      }
      throw caller.poison(steps.unsettled(step));
    }
    CallTask<@Nullable Object> running = start(call);
    awaitEnd(running, timeout);
    journalTried.await();
    Throwable failure = running.failure();
    if (failure == null) {
      protectedCall.succeeded();
      return result;
    }
    if (failure instanceof CallTask.NotStartedException) {
      throw caller.poison(new WaitException(describe("could not start in time"), startWindow));
    }
    Throwable treated = protectedCall.failed(failure);
    if (notPerformed) {
      throw CallFailures.<RuntimeException>rethrow(treated);
    }
    // The intent is open, whatever its cause would otherwise mean.
    return lookUp()
        .orElseThrow(
            () ->
                caller.poison(
                    new InDoubtException(describe("may or may not have happened"), failure)));
  }

  private Optional<byte[]> lookUp() throws InterruptedException {
    try {
      return steps.lookUp(caller, intent);
    } catch (RuntimeException e) {
      throw caller.poison(e); // the store failed to record it, and the next attempt asks again
    }
  }

  private Journal.Step intend() {
    intendedAt = System.nanoTime();
    try {
      return steps.intend(intent, caller.originHash(), deadline);
    } catch (RuntimeException e) {
      caller.poison(e);
      // It may have committed all the same, and must not be mistaken for a call.
      steps.began(intent);
      effects.start(
          () -> {
            protectedCall.bulkhead().release(false);
            steps.clear(intent, journalTried);
          },
          protectedCall.bulkhead());
      throw e;
    }
  }

  private CallTask<@Nullable Object> start(Callable<?> call) {
    CallTask<@Nullable Object> running =
        new CallTask<>(
            () -> {
              // The last look before the call: after a long pause, a person may have been asked.
              if (!caller.isOpen() || elapsed().compareTo(startWindow) >= 0) {
                throw new CallTask.NotStartedException();
              }
              return call.call();
            });
    steps.began(intent);
    try {
      effects.start(
          () -> {
            running.run(protectedCall.bulkhead());
            settle(running);
          },
          protectedCall.bulkhead());
    } catch (RuntimeException | Error noThread) {
      caller.poison(noThread);
      steps.clear(intent, journalTried);
      throw noThread;
    }
    return running;
  }

  /** A call that outlasts its handler is left alone until the deadline: its result is wanted. */
  private void awaitEnd(CallTask<?> running, long timeout) throws InterruptedException {
    boolean ended = false;
    try {
      ended = running.await(timeout);
    } finally {
      if (!ended) {
        CompletableFuture.delayedExecutor(
                deadline.minus(elapsed()).toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
            .execute(running::cancel);
        protectedCall.failed(protectedCall.timeout());
      }
    }
    if (!ended) {
      throw caller.poison(Steps.awaitDeadline(describe("timed out"), deadline.minus(elapsed())));
    }
  }

  private void settle(CallTask<?> ended) {
    Throwable failure = ended.failure();
    if (failure == null) {
      result = StepResults.write(intent.step(), ended.result());
      steps.record(intent, result, journalTried);
    } else if (provesNothingHappened(failure)) {
      notPerformed = true;
      steps.clear(intent, journalTried);
    } else {
      steps.abandon(intent, journalTried);
    }
  }

  private boolean provesNothingHappened(Throwable failure) {
    try {
      return failure instanceof CallTask.NotStartedException
          || protectedCall.settings().provesNotPerformed().test(failure);
    } catch (RuntimeException ruleFailed) {
      failure.addSuppressed(ruleFailed);
      return false;
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - intendedAt);
  }

  private String describe(String what) {
    return "step '%s' %s".formatted(intent.step(), what);
  }
}
