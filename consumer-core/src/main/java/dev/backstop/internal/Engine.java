package dev.backstop.internal;

import dev.backstop.ConsumerHealth;
import dev.backstop.internal.commit.Committer;
import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Brakes;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.common.StoreHealth;
import dev.backstop.internal.common.Threads;
import dev.backstop.internal.effects.Effects;
import dev.backstop.internal.intake.LiveIntake;
import dev.backstop.internal.outbox.Publisher;
import dev.backstop.internal.parked.Drainer;
import dev.backstop.internal.policy.ConsumerBreaker;
import dev.backstop.internal.run.Admitter;
import dev.backstop.internal.run.Runner;
import dev.backstop.internal.run.Workers;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Receiver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of one running consumer. */
final class Engine {
  private static final Logger log = LoggerFactory.getLogger(Engine.class);
  private static final long DRAIN_CHECK_MILLIS = 10;

  private final Environment env;
  private final List<Workers> pools = new ArrayList<>();
  private final ConsumerBreaker breaker;
  private final Watchdog watchdog;
  private final LiveIntake intake;
  private final Receiver receiver;
  private final Drainer drainer;

  /** Starts consuming, or throws with nothing left running. */
  Engine(Settings<?> settings, Consumer<Throwable> onFailure) {
    String name = settings.name();
    StoreHealth storeHealth = new StoreHealth(name);
    ConsumerStore store = settings.store().register(settings.registration());
    Threads threads = new Threads(name, onFailure);
    Publisher publisher = Publisher.start(settings, store.outbox(), threads);
    env =
        new Environment(
            settings,
            store,
            storeHealth,
            new Hashes(name),
            new Meters(settings.meterRegistry(), name),
            threads,
            new Brakes(storeHealth),
            new Alarm(),
            new Effects(settings, store.journal(), threads),
            publisher);
    try {
      breaker =
          new ConsumerBreaker(
              name,
              settings.failures().breakerWindow(),
              settings.failures().breakerCountsUnexpected());
      Committer committer = new Committer(env);
      Runner runner = new Runner(env, committer, breaker);
      Admitter admitter = new Admitter(env);
      pools.addAll(runner.workers());
      pools.add(admitter.workers());
      watchdog = new Watchdog(env, pools);
      intake = new LiveIntake(env, runner, admitter, committer, onFailure);
      new Housekeeping(env, intake::announceRoom);
      receiver = settings.source().open(intake);
      drainer = new Drainer(env, runner, admitter, committer);
    } catch (RuntimeException | Error e) {
      shutDown();
      throw e;
    }
    env.meters().flag("backstop.breaker.open", breaker::isOpen);
    env.meters().gauge("backstop.in.flight", intake::inFlight);
  }

  ConsumerHealth health() {
    ConsumerHealth broker = receiver.health();
    Optional<String> complaint = watchdog.complaint();
    Optional<String> denied = env.publisher().accessDenied();
    String detail =
        Stream.of(
                complaint.orElse(""),
                Objects.toString(env.brakes().pausedBecause(), ""),
                broker.detail(),
                denied.orElse(""),
                breaker.isOpen() ? "the consumer's breaker is open" : "")
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    boolean live = broker.live() && complaint.isEmpty();
    return new ConsumerHealth(
        live, live && broker.ready() && denied.isEmpty() && env.storeHealth().isUp(), detail);
  }

  /** Stops receiving, drains, flushes and closes, in that order. */
  void stop() {
    env.brakes().stop();
    boolean interrupted = false;
    try {
      receiver.stop();
      drain();
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      try {
        pools.forEach(Workers::close);
        receiver.close();
      } finally {
        shutDown();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void drain() throws InterruptedException {
    Duration timeout = env.settings().drainTimeout();
    long deadline = System.nanoTime() + timeout.toNanos();
    while (intake.inFlight() > 0 || !drainer.idle()) {
      if (System.nanoTime() - deadline > 0) {
        log.warn(
            "Consumer {} did not drain within {}. What is unfinished will run again.",
            env.settings().name(),
            timeout);
        return;
      }
      pools.forEach(Workers::sweep);
      Thread.sleep(DRAIN_CHECK_MILLIS);
    }
  }

  private void shutDown() {
    env.brakes().stop();
    pools.forEach(Workers::close);
    env.threads().close();
    env.effects().close();
    env.publisher().close();
    env.meters().close();
    if (env.storeHealth().isUp()) {
      env.storeHealth().attempt(env.store().upkeep()::leave);
    }
  }
}
