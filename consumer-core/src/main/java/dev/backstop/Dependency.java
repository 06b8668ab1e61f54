package dev.backstop;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.effects.ConnectFailures;
import dev.backstop.internal.effects.DependencySettings;
import dev.backstop.internal.effects.ProtectedDependency;
import dev.backstop.internal.policy.Causes;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A service that handlers call through their {@link HandlerContext}, with the protections that keep
 * its failures from spreading: timeouts, tries, a circuit breaker, a bulkhead and a rate limit.
 * They always nest as {@code totalTimeout(breaker(tries(bulkhead(rateLimit(timeout(call))))))}. If
 * the breaker, the bulkhead or the rate limit refuses a call, its message is parked: it waits in
 * the database, and spends none of its attempts.
 *
 * <p>Build each dependency once and share it: it is thread-safe, and its state lives in this
 * object, so every limit but {@link Builder#sharedRateLimit} is per instance. Backstop implements
 * this interface and may add methods.
 */
public interface Dependency {
  /**
   * Starts with the defaults.
   *
   * @param name labels its metrics: up to 64 letters, digits, dots, dashes and underscores
   */
  static Builder builder(String name) {
    return new Builder(name);
  }

  /** The name it was built with. */
  String name();

  /**
   * This dependency for one shard or tenant, with a breaker, a bulkhead and a rate limit that no
   * other key shares. Cheap enough to call for each message.
   */
  Dependency forKey(String key);

  /**
   * A request that gives a result. It runs on a thread of its own, and must not use the context.
   *
   * @param <R> the result
   * @param <E> the checked exception, if any
   */
  @FunctionalInterface
  interface Call<R extends @Nullable Object, E extends Exception> {
    /** Makes the request. The key is a UUID that is the same whenever this message's step runs. */
    R call(String key) throws E;
  }

  /**
   * A {@link Call} that gives no result.
   *
   * @param <E> the checked exception, if any
   */
  @FunctionalInterface
  interface Action<E extends Exception> {
    /** Makes the request. The key is a UUID that is the same whenever this message's step runs. */
    void run(String key) throws E;
  }

  /** Collects the settings. Not thread-safe. */
  final class Builder {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,64}");
    private static final Duration DEFAULT_MAX_WAIT = Duration.ofMillis(500);
    private static final Duration LONGEST = Duration.ofDays(1);
    private static final int MAX_TRIES = 100;
    private static final int MAX_WINDOW = 100;

    private final String name;
    private Duration timeout = Duration.ofSeconds(5);
    private @Nullable Duration totalTimeout;
    private int tries = 3;
    private Duration firstBackoff = Duration.ofMillis(100);
    private Duration maxBackoff = Duration.ofSeconds(1);
    private int breakerFailures = 5;
    private int breakerWindow = 10;
    private Duration openFor = Duration.ofSeconds(10);
    private int maxConcurrentCalls = 100;
    private Duration callInterval = Duration.ZERO;
    private Duration sharedCallInterval = Duration.ZERO;
    private @Nullable Duration maxWait;
    private int maxKeys = 1000;
    private boolean readOnly;
    private Predicate<Throwable> provesNotPerformed = ConnectFailures::proveNothingWasSent;

    private Builder(String name) {
      check(
          NAME.matcher(name).matches(),
          "a dependency's name must be 1 to 64 letters, digits, dots, dashes or underscores");
      this.name = name;
    }

    /**
     * How long one try may take before its thread is interrupted. Default: 5 seconds.
     *
     * <p>Too low, and slow but healthy calls fail, open the breaker and leave at-most-once steps in
     * doubt. Too high, and a service that hangs holds each handler that long before it is noticed.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = positive("timeout", timeout);
      return this;
    }

    /**
     * How long a call may hold its handler, over all tries and waits. Default: enough for every
     * try.
     *
     * <p>Too low, and later tries are cut short or never made. At or above the consumer's
     * handlerTimeout, a call that hangs times out the whole handler, which spends an attempt.
     */
    public Builder totalTimeout(Duration totalTimeout) {
      this.totalTimeout = positive("totalTimeout", totalTimeout);
      return this;
    }

    /**
     * How often a call that fails as transient is tried in place, the first try included. An
     * at-most-once step is always tried once. Default: 3.
     *
     * <p>Too few, and a single dropped connection parks the message and spends an attempt. Too
     * many, and a struggling service gets that many times the load before the breaker opens.
     */
    public Builder tries(int tries) {
      check(tries >= 1 && tries <= MAX_TRIES, "tries (%d) must be from 1 to %d", tries, MAX_TRIES);
      this.tries = tries;
      return this;
    }

    /**
     * The pause between tries, which doubles and has jitter. Default: 100 ms up to 1 second.
     *
     * <p>Too short, and every try meets the same brief fault. Too long, and handler threads sleep
     * while other messages could run.
     */
    public Builder backoff(Duration first, Duration max) {
      check(
          positive("backoff", first).compareTo(positive("backoff", max)) <= 0,
          "the first backoff (%s) must not be longer than the maximum (%s)",
          first,
          max);
      this.firstBackoff = first;
      this.maxBackoff = max;
      return this;
    }

    /**
     * Opens the breaker when {@code failures} of the last {@code window} calls have failed. A call
     * counts once however many tries it took, and one message's step counts as a failure only once
     * however often it returns. Default: 5 of 10.
     *
     * <p>With too few failures, a handful of bad messages holds up the good ones for {@link
     * #openFor}. With too many, an outage spends more attempts, and leaves more at-most-once steps
     * in doubt, before the breaker opens.
     */
    public Builder breaker(int failures, int window) {
      check(
          failures >= 2,
          "the breaker's failures (%d) must be at least 2, or a bad message passes for an outage",
          failures);
      check(
          failures <= window && window <= MAX_WINDOW,
          "the breaker's failures (%d) must fit in its window (%d), which is at most %d",
          failures,
          window,
          MAX_WINDOW);
      this.breakerFailures = failures;
      this.breakerWindow = window;
      return this;
    }

    /**
     * How long an open breaker refuses calls before it lets one through as a probe. Default: 10
     * seconds.
     *
     * <p>Too short, and an outage meets many probes, each of which may leave an at-most-once step
     * in doubt. Too long, and messages go on waiting after the service is back.
     */
    public Builder openFor(Duration openFor) {
      this.openFor = positive("openFor", openFor);
      return this;
    }

    /**
     * The bulkhead: how many calls may be running at once, including those that timed out and have
     * not yet ended. Default: 100.
     *
     * <p>Too low, and messages are parked while the service has room, which costs a database write
     * each time. Too high, and a service that hangs holds that many threads and connections.
     */
    public Builder maxConcurrentCalls(int maxConcurrentCalls) {
      check(
          maxConcurrentCalls >= 1,
          "maxConcurrentCalls (%d) must be at least 1",
          maxConcurrentCalls);
      this.maxConcurrentCalls = maxConcurrentCalls;
      return this;
    }

    /**
     * Spaces tries evenly, at {@code calls} in each {@code period}. The limit is per instance: four
     * instances make four times as many, which {@link #sharedRateLimit} avoids. Default: no limit.
     *
     * <p>Below the rate at which messages arrive, parked messages pile up until the consumer pauses
     * at maxParked. Above the service's own limit, its refusals spend attempts and open the
     * breaker.
     */
    public Builder rateLimit(int calls, Duration period) {
      this.callInterval = interval(calls, period);
      return this;
    }

    /**
     * Like {@link #rateLimit}, but one limit for all instances of all consumers that have the same
     * store and a dependency of this name. Each {@linkplain Dependency#forKey key} has such a limit
     * of its own. Default: no limit.
     *
     * <p>The store gives out the turns, so no call is made while it is down. Leave a tenth of the
     * service's own limit free, since a try may start a little after its turn.
     */
    public Builder sharedRateLimit(int calls, Duration period) {
      this.sharedCallInterval = interval(calls, period);
      return this;
    }

    /**
     * How long a handler may wait for room in the bulkhead or the rate limit before its message is
     * parked instead. Default: 500 ms, or half the total timeout if that is less.
     *
     * <p>Below the service's usual latency, a busy service looks hung and messages are parked for
     * nothing. Too high, and handler threads queue here while other messages could run.
     */
    public Builder maxWait(Duration maxWait) {
      this.maxWait = maxWait.isZero() ? maxWait : positive("maxWait", maxWait);
      return this;
    }

    /**
     * How many {@linkplain Dependency#forKey keys} keep their state. Past that, the idle key that
     * was used longest ago is forgotten. Default: 1,000.
     *
     * <p>Below the number of active keys, a key's breaker and {@link #rateLimit} start afresh each
     * time it is forgotten. A higher number costs only memory.
     */
    public Builder maxKeys(int maxKeys) {
      check(maxKeys >= 1, "maxKeys (%d) must be at least 1", maxKeys);
      this.maxKeys = maxKeys;
      return this;
    }

    /**
     * Says that no call to it changes anything, so a rehearsal may make them. A rehearsal that
     * comes to any other call is inconclusive.
     */
    public Builder readOnly() {
      this.readOnly = true;
      return this;
    }

    /**
     * Names more failures that prove an at-most-once step did nothing, so that it may run again.
     * The rule sees the exception and each of its causes. By default, only a failure to connect is
     * such a proof.
     *
     * <p>If the rule accepts too little, a person must resolve steps that never happened. If it
     * accepts too much, a step that did happen is repeated.
     *
     * @see HttpStatus#isRejection
     */
    public Builder notPerformedWhen(Predicate<Throwable> rule) {
      this.provesNotPerformed = provesNotPerformed.or(onAnyCause(rule));
      return this;
    }

    /**
     * Like {@link #notPerformedWhen}, but replaces the default and all earlier rules. With {@code
     * failure -> false}, every failure leaves its step in doubt.
     *
     * <p>Use that if the client follows redirects or retries by itself: it may fail to connect for
     * its second request after its first was carried out.
     */
    public Builder notPerformedOnlyWhen(Predicate<Throwable> rule) {
      this.provesNotPerformed = onAnyCause(rule);
      return this;
    }

    /**
     * Builds the dependency.
     *
     * @throws IllegalArgumentException if settings contradict each other
     */
    public Dependency build() {
      Duration wait = maxWait == null ? DEFAULT_MAX_WAIT : maxWait;
      Duration total = totalTimeout == null ? enoughForEveryTry(wait) : totalTimeout;
      if (maxWait == null && wait.compareTo(total.dividedBy(2)) > 0) {
        wait = total.dividedBy(2);
      }
      check(
          timeout.compareTo(total) <= 0,
          "timeout (%s) must not be longer than totalTimeout (%s), or no try could use it",
          timeout,
          total);
      check(
          wait.compareTo(total) < 0,
          "maxWait (%s) must be shorter than totalTimeout (%s), or no time is left for the call",
          wait,
          total);
      check(
          tries == 1 || firstBackoff.compareTo(total) < 0,
          "the first backoff (%s) must be shorter than totalTimeout (%s), or there is no second"
              + " try; shorten it or set tries(1)",
          firstBackoff,
          total);
      boolean shared = !sharedCallInterval.isZero();
      check(
          !shared || callInterval.isZero(),
          "rateLimit and sharedRateLimit are both set; keep rateLimit for a limit on each instance,"
              + " or sharedRateLimit for one over all of them");
      return new ProtectedDependency(
          new DependencySettings(
              name,
              timeout,
              total,
              RetryPolicy.exponential(firstBackoff, maxBackoff).maxAttempts(tries),
              breakerFailures,
              breakerWindow,
              openFor,
              maxConcurrentCalls,
              shared ? sharedCallInterval : callInterval,
              shared,
              wait,
              maxKeys,
              provesNotPerformed,
              readOnly));
    }

    private static Predicate<Throwable> onAnyCause(Predicate<Throwable> rule) {
      requireNonNull(rule, "rule");
      return failure -> Causes.chain(failure).stream().anyMatch(rule);
    }

    private static Duration interval(int calls, Duration period) {
      check(
          calls >= 1 && calls <= positive("the rate limit's period", period).toNanos(),
          "the rate limit's calls (%d) must be at least 1, and at most 1 a nanosecond",
          calls);
      return period.dividedBy(calls);
    }

    private Duration enoughForEveryTry(Duration wait) {
      return wait.plus(timeout.multipliedBy(tries)).plus(maxBackoff.multipliedBy(tries - 1L));
    }

    private static Duration positive(String setting, Duration value) {
      check(
          value.compareTo(Duration.ZERO) > 0 && value.compareTo(LONGEST) <= 0,
          "%s (%s) must be positive and at most a day",
          setting,
          value);
      return value;
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private static void check(boolean holds, String problem, Object... values) {
      if (!holds) {
        throw new IllegalArgumentException(problem.formatted(values));
      }
    }
  }
}
