package dev.backstop.internal.effects;

import static java.util.Objects.requireNonNull;

import dev.backstop.CallResult;
import dev.backstop.Dependency;
import dev.backstop.HandlerContext;
import dev.backstop.TransientException;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Journal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The calls of one attempt: the part of {@link HandlerContext} that reaches dependencies. */
public final class Calls {
  private static final Pattern STEP_NAME = Pattern.compile("\\P{C}{1,200}");

  private final Effects effects;
  private final Caller caller;
  private final Map<UUID, String> stepsByKey = new ConcurrentHashMap<>();
  private final Set<String> succeeded = ConcurrentHashMap.newKeySet();
  private final AtomicInteger runningSteps = new AtomicInteger();
  private List<Journal.Step> recorded = List.of();

  Calls(Effects effects, Caller caller) {
    this.effects = effects;
    this.caller = caller;
  }

  /**
   * Reads what earlier attempts did, before the handler runs. It must not run over an open intent:
   * it might not reach that step again, and would commit with the doubt forgotten.
   */
  public void resume() throws InterruptedException {
    Steps steps = effects.steps();
    recorded = steps.of(caller.effectsHash());
    for (Journal.Step step : recorded) {
      Journal.Intent intent = new Journal.Intent(caller.effectsHash(), step.name(), step.nonce());
      if (!step.happened() && steps.isInDoubt(step) && steps.lookUp(caller, intent).isPresent()) {
        recorded = steps.of(caller.effectsHash());
      }
    }
    for (Journal.Step step : recorded) {
      if (!step.happened()) {
        throw steps.unsettled(step);
      }
      succeeded.add(step.name());
    }
  }

  /** Fails the attempt if the handler left an at-most-once step running on another thread. */
  public void end() {
    if (runningSteps.get() > 0) {
      caller.poison(
          new IllegalStateException(
              "the handler returned during an at-most-once step; wait for the threads that use the context"));
    }
  }

  /** The step names of the calls that are known to have happened. */
  public Set<String> succeeded() {
    return Set.copyOf(succeeded);
  }

  /** See {@link HandlerContext#call}. */
  public <R extends @Nullable Object, E extends Exception> R call(
      Dependency dependency, String step, Dependency.Call<R, E> call) throws E {
    return repeatable(ProtectedDependency.of(dependency), keyOf(step), call);
  }

  /** See {@link HandlerContext#run}. */
  public <E extends Exception> void run(
      Dependency dependency, String step, Dependency.Action<E> action) throws E {
    call(dependency, step, asCall(action));
  }

  /** See {@link HandlerContext#callOrElse}. */
  public <R extends @Nullable Object, E extends Exception> CallResult<R> callOrElse(
      Dependency dependency, String step, Dependency.Call<R, E> call, Supplier<R> fallback)
      throws E {
    requireNonNull(fallback, "fallback");
    ProtectedDependency target = ProtectedDependency.of(dependency);
    UUID key = keyOf(step);
    try {
      return new CallResult<>(repeatable(target, key, call), false);
    } catch (Exception e) {
      if (!caller.isOpen() || !effects.failures().isUnavailable(e)) {
        throw e;
      }
      effects.use(target).meters().fellBack(step, e);
      return new CallResult<>(fallback.get(), true);
    }
  }

  /** See {@link HandlerContext#tryRun}. */
  public boolean tryRun(Dependency dependency, String step, Dependency.Action<?> action) {
    ProtectedDependency target = ProtectedDependency.of(dependency);
    ConsumerDependency use = effects.use(target);
    UUID key = keyOf(step);
    try {
      return repeatable(target, key, asCall(action));
    } catch (Exception e) {
      if (!caller.isOpen()) {
        throw new TransientException("the attempt ended during step '%s'".formatted(step), e);
      }
      use.meters().fellBack(step, e);
      return false;
    }
  }

  /** See {@link HandlerContext#callAtMostOnce}. */
  public <R extends @Nullable Object, E extends Exception> R callAtMostOnce(
      Dependency dependency, String step, Class<R> type, Dependency.Call<R, E> call) throws E {
    requireNonNull(type, "type");
    return StepResults.read(step, atMostOnce(dependency, step, call), type);
  }

  /** See {@link HandlerContext#runAtMostOnce}. */
  public <E extends Exception> void runAtMostOnce(
      Dependency dependency, String step, Dependency.Action<E> action) throws E {
    atMostOnce(dependency, step, asCall(action));
  }

  private <E extends Exception> byte @Nullable [] atMostOnce(
      Dependency dependency, String step, Dependency.Call<?, E> call) throws E {
    requireNonNull(call, "call");
    ProtectedDependency target = ProtectedDependency.of(dependency);
    UUID key = keyOf(step);
    Optional<RuntimeException> refusal =
        caller.callRules().refusalOfNewStep(target.protections().settings());
    // A reprocessed message's steps are not its row's, so nothing has read them yet.
    for (Journal.Step earlier :
        refusal.isPresent() && recorded.isEmpty() ? readSteps() : recorded) {
      if (earlier.happened() && earlier.name().equals(step)) {
        return earlier.result(); // needs no permit, so it works while the breaker is open
      }
    }
    refuse(refusal);
    runningSteps.incrementAndGet();
    try (ProtectedCall protectedCall = effects.open(target, key, caller.callRules())) {
      byte[] result =
          new AtMostOnceCall(effects, caller, protectedCall, step)
              .run(() -> call.call(key.toString()));
      succeeded.add(step);
      return result;
    } catch (InterruptedException e) {
      throw caller.poison(interrupted(target, e)); // its intent may be open
    } finally {
      runningSteps.decrementAndGet();
    }
  }

  private <R extends @Nullable Object, E extends Exception> R repeatable(
      ProtectedDependency dependency, UUID key, Dependency.Call<R, E> call) throws E {
    requireNonNull(call, "call");
    String step = requireNonNull(stepsByKey.get(key));
    refuse(caller.callRules().refusalOfCall(dependency.protections().settings()));
    UUID failureHash = caller.failureHash();
    UUID knownAs = failureHash.equals(caller.effectsHash()) ? key : Hashes.step(failureHash, step);
    try (ProtectedCall protectedCall = effects.open(dependency, knownAs, caller.callRules())) {
      protectedCall.admitFirstTry();
      for (int tries = 1; ; tries++) {
        CallTask<R> running = new CallTask<>(() -> call.call(key.toString()));
        effects.start(() -> running.run(protectedCall.bulkhead()), protectedCall.bulkhead());
        Throwable failure = await(running, protectedCall);
        if (failure == null) {
          protectedCall.succeeded();
          succeeded.add(step);
          return running.result();
        }
        if (!caller.isOpen() || !protectedCall.admitRetry(tries, failure)) {
          throw CallFailures.<E>rethrow(protectedCall.failed(failure));
        }
      }
    } catch (InterruptedException e) {
      throw interrupted(dependency, e);
    }
  }

  private static @Nullable Throwable await(CallTask<?> running, ProtectedCall protectedCall)
      throws InterruptedException {
    try {
      return running.await(protectedCall.tryTimeout())
          ? running.failure()
          : protectedCall.timeout();
    } catch (InterruptedException e) {
      protectedCall.failed(
          protectedCall.timeout()); // or calls that outlast handlers would open no breaker
      throw e;
    } finally {
      running.cancel();
    }
  }

  private List<Journal.Step> readSteps() {
    try {
      return effects.steps().of(caller.effectsHash());
    } catch (RuntimeException e) {
      throw caller.poison(e);
    }
  }

  private void refuse(Optional<RuntimeException> refusal) {
    if (refusal.isPresent()) {
      throw caller.poison(refusal.get());
    }
  }

  private UUID keyOf(String step) {
    if (!STEP_NAME.matcher(step).matches()) {
      throw new IllegalArgumentException("a step's name must be 1 to 200 printable characters");
    }
    UUID key = Hashes.step(caller.effectsHash(), step);
    if (stepsByKey.putIfAbsent(key, step) != null) {
      throw caller.poison(
          new IllegalArgumentException(
              ("step '%s' was used twice in one attempt, so two requests would share a key; give"
                      + " each call its own name, such as \"refund-\" + line.id()")
                  .formatted(step)));
    }
    return key;
  }

  private static <E extends Exception> Dependency.Call<Boolean, E> asCall(
      Dependency.Action<E> action) {
    requireNonNull(action, "action");
    return key -> {
      action.run(key);
      return true;
    };
  }

  private static TransientException interrupted(Dependency dependency, InterruptedException e) {
    Thread.currentThread().interrupt();
    return new TransientException("interrupted while waiting for " + dependency, e);
  }
}
