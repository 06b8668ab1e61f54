package dev.backstop.internal;

import dev.backstop.ConsumerHealth;
import dev.backstop.Origin;
import dev.backstop.internal.commit.Committer;
import dev.backstop.internal.common.Activity;
import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Loops;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.QueuedBytes;
import dev.backstop.internal.common.Service;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.common.Slowdown;
import dev.backstop.internal.common.Slowdowns;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.common.Threads;
import dev.backstop.internal.effects.Effects;
import dev.backstop.internal.intake.InFlight;
import dev.backstop.internal.intake.Lanes;
import dev.backstop.internal.intake.LiveIntake;
import dev.backstop.internal.intake.RewindHint;
import dev.backstop.internal.intake.SourceConnection;
import dev.backstop.internal.outbox.Publisher;
import dev.backstop.internal.parked.Drainer;
import dev.backstop.internal.parked.LeaseKeeper;
import dev.backstop.internal.parked.LeaseRuns;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.policy.ConsumerBreaker;
import dev.backstop.internal.policy.DeadLetterSharePause;
import dev.backstop.internal.policy.FailureText;
import dev.backstop.internal.rules.MessageRules;
import dev.backstop.internal.rules.RetryRules;
import dev.backstop.internal.run.Admitter;
import dev.backstop.internal.run.Attempt;
import dev.backstop.internal.run.AttemptContext;
import dev.backstop.internal.run.BatchAttempt;
import dev.backstop.internal.run.BatchMode;
import dev.backstop.internal.run.Batcher;
import dev.backstop.internal.run.Decoding;
import dev.backstop.internal.run.Dispatch;
import dev.backstop.internal.run.FailureLog;
import dev.backstop.internal.run.FailureReader;
import dev.backstop.internal.run.HandlerThreads;
import dev.backstop.internal.run.OutcomeWriter;
import dev.backstop.internal.run.ParkedStart;
import dev.backstop.internal.run.ReadableViews;
import dev.backstop.internal.run.Runner;
import dev.backstop.internal.run.Sharing;
import dev.backstop.internal.run.SuspectRunner;
import dev.backstop.internal.run.Tracing;
import dev.backstop.internal.run.TurnReporter;
import dev.backstop.internal.upkeep.DepthCounter;
import dev.backstop.internal.upkeep.Heartbeat;
import dev.backstop.internal.upkeep.Pruner;
import dev.backstop.internal.upkeep.RedriveAdvancer;
import dev.backstop.internal.upkeep.StoreStrain;
import dev.backstop.internal.workers.Gate;
import dev.backstop.internal.workers.Watchdog;
import dev.backstop.internal.workers.Workers;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.HandFedSource;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.PlainSettings;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Source;
import dev.backstop.spi.Upkeep;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds one consumer's services, starts them in order and stops them in reverse. */
final class Engine {
  private final Settings<?> settings;
  private final NanoClock clock;
  private final ConsumerStore store;
  private final StoreHealth storeHealth;
  private final Pauses pauses;
  private final Slowdowns slowdowns = new Slowdowns();
  private final DeadLetterSharePause sharePause;
  private final Threads threads;
  private final Meters meters;
  private final Hashes hashes;
  private final MessageRules rules;
  private final FailureText words;
  private final ConsumerBreaker breaker;
  private final Alarm parkedDue;
  private final Activity activity;
  private final StoreStrain strain;
  private final Heartbeat heartbeat;
  private final Publisher publisher;
  private final QueuedBytes queued;
  private final SourceConnection source;
  private final Liveness liveness;
  private final List<Service> services;
  private final Deque<Service> started = new ArrayDeque<>();

  /** Starts nothing. {@code onFailure} hears of whatever the consumer cannot go on after. */
  Engine(
      Settings<?> settings, ConsumerStore store, NanoClock clock, Consumer<Throwable> onFailure) {
    String name = settings.name();
    Registration registration = settings.registration();
    Settings.Capacity capacity = settings.capacity();
    this.settings = settings;
    this.clock = clock;
    this.store = store;
    this.storeHealth = new StoreHealth(name, clock);
    this.pauses = new Pauses(storeHealth);
    this.threads = new Threads(name, onFailure);
    this.meters = new Meters(settings.meterRegistry(), name, outcomeListener(settings.source()));
    this.hashes = store.hashes();
    this.rules = new MessageRules(hashes, settings.plain().find(PlainSettings.EXPIRE_AFTER));
    this.words = new FailureText(hashes, settings.failures().redact());
    this.parkedDue = new Alarm(clock);
    this.activity = new Activity(clock);
    this.strain = new StoreStrain(name, store.upkeep());
    this.breaker =
        new ConsumerBreaker(
            name,
            settings.failures().breakerWindow(),
            settings.failures().breakerCountsUnexpected(),
            clock);
    this.queued = new QueuedBytes(capacity.maxInFlightBytes(), clock);
    InFlight inFlight =
        new InFlight(capacity.maxInFlight(), capacity.maxInFlightBytes(), queued, clock);
    slowdowns.watch(Slowdown.MEMORY, inFlight::trouble);
    this.sharePause =
        new DeadLetterSharePause(
            name, settings.plain().find(PlainSettings.MAX_DEAD_LETTER_SHARE), pauses, clock);

    this.publisher = new Publisher(settings, store.outbox(), threads, clock);
    Effects effects = new Effects(settings, store, threads, meters);
    Committer committer = new Committer(store, storeHealth, meters, threads, clock);
    committer.reportTo(slowdowns);
    Decoding<?> decoding =
        new Decoding<>(name, settings.code(), capacity.maxMessageBytes(), hashes);
    Admitter admitter = new Admitter(decoding, store, storeHealth, threads, clock);
    HandlerThreads handlers =
        new HandlerThreads(
            threads,
            capacity.concurrency(),
            registration.handlerTimeout(),
            new Gate(() -> pauses.mayRun() && breaker.admits(), pauses::mayRunLive),
            clock);
    this.heartbeat =
        new Heartbeat(
            store.upkeep(),
            storeHealth,
            pauses,
            slowdowns,
            sharePause,
            activity,
            () -> afterHeartbeat(inFlight, handlers));
    inFlight.onArrival(activity::wake);
    SuspectRunner suspects = new SuspectRunner(name, pauses, registration.handlerTimeout());
    Loops working = committer.addThreadsTo(new Loops(threads, activity, clock));
    Attempt.Factory attempts = attempts(admitter, effects);
    Runner runner = runner(attempts, handlers, suspects, committer, working);
    ReplayService replays =
        new ReplayService(
            settings,
            new ReplayService.Shared(attempts, rules, words, breaker, pauses, activity, parkedDue),
            heartbeat::hasReplay,
            () -> inFlight.count() > 0,
            threads);
    Lanes lanes =
        new Lanes(
            runner,
            committer,
            inFlight,
            meters,
            new RewindHint(name, settings.source().rereads()),
            parkedDue);
    LiveIntake intake =
        new LiveIntake(settings, hashes, pauses, inFlight, lanes, admitter, handlers, onFailure);
    LeaseKeeper leases = new LeaseKeeper(store.leases(), storeHealth, registration.lease(), clock);
    LeaseRuns runs = new LeaseRuns(runner, admitter, committer, leases, pauses, meters, parkedDue);
    inFlight.countParked(runs::bytes);
    Drainer drainer =
        new Drainer(store.leases(), storeHealth, pauses, leases, runs, capacity, parkedDue, clock);
    DepthCounter depth =
        new DepthCounter(name, store.upkeep(), storeHealth, pauses, capacity, activity, clock);
    List<Workers> pools =
        List.of(handlers.shared(), handlers.alone(), admitter.workers(), replays.workers());
    Watchdog watchdog = new Watchdog(pools, clock);

    working
        .add("intake", intake::admitNext)
        .add("suspects", suspects::runWaiting)
        .addWhileAwake("watchdog", watchdog);
    BooleanSupplier hasWork = () -> inFlight.count() > 0 || !drainer.idle();
    Loops upkeep =
        upkeepLoops(depth, leases)
            .add("drainer", drainer::drainNext)
            .addPeriodic("activity", activity.following(hasWork));
    Drain drain =
        new Drain(name, settings.drainTimeout(), () -> !hasWork.getAsBoolean(), pools, clock);
    this.source = new SourceConnection(settings.source(), intake);
    this.liveness =
        new Liveness(
            List.of(working, upkeep),
            watchdog::abandonedThreads,
            capacity.concurrency(),
            registration.handlerTimeout(),
            storeHealth,
            clock);
    watchSlowdowns(effects, suspects);
    this.services =
        List.of(
            Service.of(() -> addGauges(depth, inFlight, watchdog), meters::close),
            publisher,
            Service.onStop(effects::close),
            Service.onStop(() -> pools.forEach(Workers::close)),
            Service.onStop(committer::close),
            working,
            source,
            // Only now, with every check passed, do this instance's settings count.
            Service.of(() -> join(depth), heartbeat::leave),
            upkeep,
            Service.onStop(() -> end(drain)),
            // Stopped before the drain, whose timeout would look like a rehearsed handler's.
            replays,
            Service.of(() -> begin(inFlight), pauses::stop));
  }

  /** Starts consuming, or throws with nothing left running. */
  void start() {
    try {
      for (Service service : services) {
        service.start();
        started.push(service);
      }
    } catch (RuntimeException | Error e) {
      stop();
      throw e;
    }
  }

  /** Stops every service that has started, even if one of them fails to. */
  void stop() {
    Service last = started.poll();
    if (last != null) {
      try {
        last.stop();
      } finally {
        stop();
      }
    }
  }

  ConsumerHealth health() {
    ConsumerHealth broker = source.health();
    Optional<String> complaint = liveness.complaint();
    Optional<String> denied = publisher.accessDenied();
    String detail =
        Stream.of(
                complaint.stream(),
                Stream.ofNullable(slowdowns.pausedBecause()),
                slowdowns.slowedBecause().stream(),
                denied.stream())
            .flatMap(part -> part)
            .collect(Collectors.joining("; "));
    boolean live = broker.live() && complaint.isEmpty();
    return new ConsumerHealth(
        live, live && broker.ready() && denied.isEmpty() && storeHealth.outage() == null, detail);
  }

  /**
   * Builds what takes a job through its turn, and adds the thread that it may need to the loops.
   */
  private Runner runner(
      Attempt.Factory attempts,
      HandlerThreads handlers,
      SuspectRunner suspects,
      Committer committer,
      Loops working) {
    Settings.Failures failures = settings.failures();

    FailureReader reader =
        new FailureReader(
            new Classifier(failures.rules()), words, breaker, storeHealth, store.upkeep());
    return new Runner(
        rules,
        dispatch(attempts, handlers, reader, working),
        handlers,
        suspects,
        reader,
        new ReadableViews(attempts.admitter().workers(), words),
        new OutcomeWriter(
            new RetryRules(hashes, failures.retry(), failures.giveUpAfter()),
            settings.store()::backoff,
            committer,
            publisher,
            words,
            storeHealth),
        new TurnReporter(
            meters,
            new FailureLog(settings.name(), clock),
            breaker,
            sharePause,
            storeHealth,
            publisher,
            parkedDue),
        pauses,
        heartbeat::anyIdentifiesByOrigin,
        store::nowMillis,
        clock);
  }

  private Attempt.Factory attempts(Admitter admitter, Effects effects) {
    return new Attempt.Factory(
        new ParkedStart(store.leases(), storeHealth, pauses),
        admitter,
        new AttemptContext.Factory(
            store,
            storeHealth,
            settings.transactionOpener(),
            effects,
            publisher,
            queued,
            settings.registration().handlerTimeout(),
            clock),
        new Tracing(settings.name(), settings.observationRegistry()),
        meters);
  }

  private Dispatch dispatch(
      Attempt.Factory attempts, HandlerThreads handlers, FailureReader reader, Loops working) {

    BatchMode mode;
    if (settings.code().handling() instanceof Settings.Batching<?> batching) {
      Duration fillFor =
          settings.source() instanceof HandFedSource ? Duration.ZERO : batching.maxWait();
      mode = new BatchAttempt.Factory(batching, fillFor, attempts, reader);
    } else if (settings.get(PlainSettings.MESSAGES_PER_TRANSACTION) > 1) {
      mode = new Sharing(settings, attempts);
    } else {
      return Dispatch.oneByOne(attempts, handlers);
    }
    Batcher batcher = new Batcher(mode, handlers, settings.code().replayRule() != null, clock);
    working.add("batches", batcher::startDue);
    return batcher;
  }

  private static BiConsumer<Origin, String> outcomeListener(Source source) {
    if (source instanceof HandFedSource test) {
      return test::counted;
    }
    return (origin, outcome) -> {};
  }

  private Loops upkeepLoops(DepthCounter depth, LeaseKeeper leases) {
    Upkeep upkeep = store.upkeep();
    return new Loops(threads, activity, clock)
        .addPeriodic("heartbeat", heartbeat)
        .addPeriodic("depth", depth)
        .addPeriodic(
            "prune", new Pruner(upkeep, storeHealth, settings.registration().retention(), clock))
        .addPeriodic(
            "redrive",
            new RedriveAdvancer(
                upkeep,
                storeHealth,
                pauses,
                slowdowns,
                settings.capacity().maxParked(),
                parkedDue,
                activity,
                clock))
        .addPeriodic("strain", strain)
        .addWhileAwake("leases", leases);
  }

  /** Reads the depth and the operator's pause first, so that a paused consumer starts paused. */
  private void join(DepthCounter depth) {
    depth.count();
    heartbeat.beat();
  }

  private void begin(InFlight inFlight) {
    pauses.start();
    inFlight.announceRoom();
    parkedDue.ring();
  }

  private void end(Drain drain) {
    source.stopReceiving();
    drain.run();
  }

  private void afterHeartbeat(InFlight inFlight, HandlerThreads handlers) {
    inFlight.announceRoom();
    if (pauses.pausedWhole()) {
      handlers.sweep();
    }
  }

  private void watchSlowdowns(Effects effects, SuspectRunner suspects) {
    slowdowns.watch(Slowdown.CRASH_SUSPECTS, suspects::slowedBecause);
    pauses.reportTo(slowdowns);
    strain.reportTo(slowdowns);
    slowdowns.watch(Slowdown.BROKER_DOWN, source::trouble);
    slowdowns.watch(
        Slowdown.BREAKER_OPEN, () -> breaker.isOpen() ? "the consumer's breaker is open" : null);
    slowdowns.watch(Slowdown.DEPENDENCY_DOWN, effects::openBreakers);
  }

  private void addGauges(DepthCounter depth, InFlight inFlight, Watchdog watchdog) {
    depth.addGauges(meters);
    strain.addGauges(meters);
    meters.gauge("backstop.in.flight", inFlight::count);
    meters.gauge("backstop.abandoned.threads", watchdog::abandonedThreads);
    storeHealth.addMeters(meters);
    slowdowns.addGauges(meters);
    meters.flag("backstop.breaker.open", breaker::isOpen);
  }
}
