package dev.backstop.internal.effects;

import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.common.Threads;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Registration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What one consumer's attempts share to call their dependencies. */
public final class Effects implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Effects.class);
  private static final int MAX_DEPENDENCIES = 256;
  private static final Duration LATE_RESULTS = Duration.ofSeconds(5);

  private final Registration registration;
  private final int concurrency;
  private final MeterRegistry registry;
  private final ObservationRegistry observations;
  private final CallFailures failures;
  private final ExecutorService threads;
  private final Steps steps;
  private final TurnStore turns;
  private final StepLookups lookups;
  private final Recovery recovery = new Recovery(NanoClock.SYSTEM);
  private final Map<String, ConsumerDependency> uses = new ConcurrentHashMap<>();

  /** Starts no thread until a handler makes a call. */
  public Effects(Settings<?> settings, ConsumerStore store, Threads factory, Meters meters) {
    this.registration = settings.registration();
    this.concurrency = settings.capacity().concurrency();
    this.registry = settings.meterRegistry();
    this.observations = settings.observationRegistry();
    this.failures = new CallFailures(new Classifier(settings.failures().rules()));
    this.threads = Executors.newCachedThreadPool(task -> factory.forUserCode("call", task));
    this.lookups = new StepLookups(threads, registration.handlerTimeout(), meters);
    this.steps = new Steps(store.journal(), lookups);
    this.turns = new TurnStore(store.rateLimits(), threads, NanoClock.SYSTEM);
  }

  /** The calls of one attempt. */
  public Calls callsOf(Caller caller) {
    return new Calls(this, caller);
  }

  /** Gives running at-most-once steps a moment to record their results. */
  @Override
  public void close() {
    steps.close(LATE_RESULTS);
    threads.shutdownNow();
    uses.values().forEach(use -> registry.remove(use.meters().gauge()));
  }

  /** Which dependencies have an open breaker, in words; null if none has. */
  public @Nullable String openBreakers() {
    List<String> names =
        uses.entrySet().stream()
            .filter(use -> use.getValue().protections().openBreakers() > 0)
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    return names.isEmpty()
        ? null
        : "messages wait for an open breaker of " + String.join(", ", names);
  }

  /** Asks about steps in doubt. */
  public StepLookups lookups() {
    return lookups;
  }

  /** Whether the dependencies are back. */
  public Recovery recovery() {
    return recovery;
  }

  Steps steps() {
    return steps;
  }

  CallFailures failures() {
    return failures;
  }

  ProtectedCall open(ProtectedDependency dependency, UUID step, CallRules rules) {
    return ProtectedCall.open(dependency, use(dependency), step, rules, failures);
  }

  /**
   * Runs a task that was admitted to the bulkhead, with the handler's logging context and trace.
   */
  void start(Runnable task, Bulkhead bulkhead) {
    Map<String, String> context = MDC.getCopyOfContextMap();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Observation observation = observations.getCurrentObservation();
    boolean started = false;
    try {
      threads.execute(
          () -> {
            Thread.currentThread().setContextClassLoader(loader);
            MDC.setContextMap(context == null ? Map.of() : context);
            Observation.tryScoped(observation, task);
          });
      started = true;
    } finally {
      if (!started) {
        bulkhead.release(false);
      }
    }
  }

  ConsumerDependency use(ProtectedDependency dependency) {
    ConsumerDependency use = uses.get(dependency.name());
    if (use == null) {
      use = uses.computeIfAbsent(dependency.name(), name -> firstUse(dependency.protections()));
    }
    if (use.protections() != dependency.protections()) {
      throw new IllegalArgumentException(
          "two dependencies are named '%s'; build it once and share it, or its breaker never opens"
              .formatted(dependency.name()));
    }
    return use;
  }

  private ConsumerDependency firstUse(ProtectionsByKey protections) {
    if (uses.size() >= MAX_DEPENDENCIES) {
      throw new IllegalArgumentException(
          "a consumer can use %d dependencies; use Dependency.forKey for shards and tenants"
              .formatted(MAX_DEPENDENCIES));
    }
    DependencySettings settings = protections.settings();
    if (settings.totalTimeout().compareTo(registration.handlerTimeout()) >= 0) {
      log.warn(
          "The totalTimeout of {} ({}) is not below the handlerTimeout of {} ({}), so a hung call"
              + " times out the whole handler and spends an attempt. Change one of them",
          settings.name(),
          settings.totalTimeout(),
          registration.consumer(),
          registration.handlerTimeout());
    }
    return new ConsumerDependency(
        protections,
        new HandlerShare(concurrency),
        new RateLimitsByKey(settings, turns),
        new DependencyMeters(protections, registration.consumer(), registry),
        recovery);
  }
}
