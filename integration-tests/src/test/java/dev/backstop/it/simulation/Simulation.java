package dev.backstop.it.simulation;

import dev.backstop.Ordering;
import dev.backstop.WhenOvertaken;
import dev.backstop.it.simulation.SimulatedBroker.Partition;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Registration;
import dev.backstop.triage.Redrive;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Several instances of two versions, a broker, a store and an operator, on one thread. A seed
 * decides every choice: which event is next, and which fault strikes. After the faults, a calm
 * follows in which every message must be finished.
 */
final class Simulation {
  static final Hashes HASHES = new Hashes("ledger");

  private static final int INSTANCES = 3;
  private static final int MESSAGES = 36;
  private static final int STEPS_WITH_FAULTS = 1_500;
  private static final int MOST_STEPS_IN_CALM = 100_000;

  final Plot plot;
  final ReplayStory replays;
  final RandomGenerator random;
  final SharedStore store;
  final SimulatedBroker broker;
  final Guarantees guarantees;
  long now;
  long recoveredAt;
  boolean storeDown;
  boolean dependencyDown;
  boolean calm;

  private final long seed;
  private final Consumer<Supplier<String>> log;
  private final List<SimulatedInstance> instances = new ArrayList<>();
  private final SimulatedOperator operator = new SimulatedOperator(this);
  private final double faultRate;
  private final boolean oldBatches;
  private final boolean newBatches;
  private final Ordering oldOrdering;
  private final Ordering newOrdering;
  private final WhenOvertaken newWhenOvertaken;
  private final Map<String, Long> lastIntents = new HashMap<>();
  private List<SharedStore.Row> rows = List.of();
  private boolean rowsAreStale;
  private int started;
  private int steps;
  private long faults;

  /** {@code log} hears of each change; it need not ask for the words. */
  Simulation(long seed, Plot plot, SharedStore store, Consumer<Supplier<String>> log) {
    this.plot = plot;
    this.seed = seed;
    this.random = new SplittableRandom(seed);
    this.store = store;
    this.log = log;
    this.broker = new SimulatedBroker(random, () -> now);
    this.faultRate = 0.005 * (1 + random.nextInt(12));
    this.oldBatches = random.nextBoolean();
    this.newBatches = random.nextBoolean();
    this.oldOrdering = random.nextInt(3) == 0 ? Ordering.KEY_BLOCKING : Ordering.KEY;
    this.newOrdering = random.nextInt(3) == 0 ? Ordering.KEY_BLOCKING : Ordering.KEY;
    this.newWhenOvertaken =
        newOrdering == Ordering.KEY && random.nextBoolean()
            ? WhenOvertaken.REPLAY
            : WhenOvertaken.UNSAFE;
    this.guarantees =
        new Guarantees(broker, oldOrdering == Ordering.KEY_BLOCKING && newOrdering == oldOrdering);
    this.replays = new ReplayStory(this);
  }

  /** Runs to the end, and returns how many faults it injected. */
  long run() {
    try {
      tick();
      while (!calm || !isFinished()) {
        advance();
      }
      replays.checkEnd();
      return faults;
    } catch (Guarantees.Violation | RuntimeException e) {
      throw new AssertionError(
          "%s. To replay it: bin/simulate %s--seed %d"
              .formatted(e.getMessage(), plot == Plot.PLAIN ? "" : "--replays ", seed),
          e);
    }
  }

  /** Takes one step. A carrier calls it too, so that the world moves on between its calls. */
  void advance() {
    if (++steps <= STEPS_WITH_FAULTS) {
      disturb();
    } else if (!calm) {
      calmDown();
    } else if (steps > MOST_STEPS_IN_CALM) {
      throw new Guarantees.Violation(
          "G1: %s is never finished, and the store holds %s"
              .formatted(guarantees.firstUnfinished().orElse(null), rows));
    }
    step();
  }

  boolean isIdle() {
    return instances.stream().allMatch(instance -> instance.paused || instance.events.isEmpty());
  }

  /** The instances that are running, or paused. */
  List<SimulatedInstance> instances() {
    return List.copyOf(instances);
  }

  /** The stored messages now. */
  List<SharedStore.Row> rows() {
    if (rowsAreStale) {
      rowsAreStale = false;
      List<SharedStore.Row> before = rows;
      rows = store.rows();
      log.accept(rows::toString);
      replays.healing.changed(before, rows);
    }
    return rows;
  }

  void note(Supplier<String> what) {
    log.accept(what);
  }

  /** Draws whether a fault strikes here. */
  boolean injects() {
    boolean strikes = !calm && random.nextDouble() < faultRate;
    faults += strikes ? 1 : 0;
    return strikes;
  }

  void storeChanged(Supplier<String> what) {
    rowsAreStale = true;
    log.accept(what);
  }

  /** Whether every instance that the store has heard from lately replays what was overtaken. */
  boolean mayReplayOvertaken() {
    return newWhenOvertaken == WhenOvertaken.REPLAY
        && instances.stream().noneMatch(instance -> instance.beating && !instance.newVersion);
  }

  void noteIntent(Sent sent) {
    lastIntents.put(sent.id(), now);
  }

  boolean noCallIsUnderWay(Sent sent) {
    return now - lastIntents.get(sent.id()) >= SimulatedHandler.DEADLINE_MINUTES;
  }

  void crash(SimulatedInstance instance) {
    log.accept(() -> instance + " dies");
    ownedBy(instance).forEach(broker::ownerDied);
    remove(instance);
  }

  private void disturb() {
    if (broker.all().size() < MESSAGES && random.nextInt(40) == 0) {
      // Bursts give a batch several messages of a key.
      for (int left = random.nextInt(4) == 0 ? 6 : 1; left > 0; left--) {
        replays.produce();
      }
    }
    if (random.nextInt(60) == 0) {
      tick();
    }
    storeDown &= random.nextInt(12) > 0;
    if (instances.isEmpty() || !injects()) {
      return;
    }
    SimulatedInstance victim = instances.get(random.nextInt(instances.size()));
    switch (random.nextInt(6)) {
      case 0 -> crash(victim);
      case 1 -> victim.paused = true;
      case 2 -> victim.stopping = true;
      case 3 -> storeDown = true;
      case 4 -> dependencyDown = true;
      default -> reassign(broker.partitions.get(random.nextInt(broker.partitions.size())));
    }
  }

  /** Runs one event, or lets time pass if there is none. */
  private void step() {
    int events = 0;
    for (SimulatedInstance instance : instances) {
      events += instance.paused ? 0 : instance.events.size();
    }
    if (events == 0) {
      guarantees.checkIdle();
      tick();
    } else {
      runEvent(random.nextInt(events));
    }
    guarantees.check(rows());
  }

  private void runEvent(int index) {
    int left = index;
    for (SimulatedInstance instance : instances) {
      int size = instance.paused ? 0 : instance.events.size();
      if (left < size) {
        instance.events.remove(left).run();
        return;
      }
      left -= size;
    }
  }

  /** A minute passes: pauses and outages may end, instances come and go, the operator may act. */
  private void tick() {
    now++;
    storeDown = false;
    boolean dependencyWasDown = dependencyDown;
    dependencyDown &= !calm && random.nextInt(3) == 0;
    recoveredAt = dependencyWasDown && !dependencyDown ? now : recoveredAt;
    instances.forEach(instance -> instance.beating &= !instance.paused);
    store.tick(
        instances.stream()
            .filter(instance -> instance.beating)
            .map(SimulatedInstance::toString)
            .collect(Collectors.toSet()));
    storeChanged(() -> "minute " + now);
    for (SimulatedInstance instance : List.copyOf(instances)) {
      if (instance.paused && random.nextBoolean()) {
        ownedBy(instance).forEach(partition -> broker.move(partition, null));
      }
      instance.paused &= !calm && random.nextInt(4) > 0;
      if (instance.stopping && !instance.paused && instance.events.isEmpty()) {
        instance.store.leave();
        remove(instance);
      }
    }
    replays.deploy();
    if (instances.size() < INSTANCES && replays.mayStart()) {
      start(calm || replays.startsNewVersion());
    }
    List<SimulatedInstance> running = instances.stream().filter(each -> !each.paused).toList();
    running.forEach(SimulatedInstance::tick);
    broker.partitions.stream().filter(partition -> partition.owner == null).forEach(this::reassign);
    if (!running.isEmpty()) {
      replays.tick(running);
    }
    if (!running.isEmpty() && replays.hasOperator() && (calm || random.nextInt(3) == 0)) {
      operator.act(running.get(0));
    }
  }

  /** The old version is replaced, nothing more goes wrong, and the operator redrives everything. */
  private void calmDown() {
    calm = true;
    instances.forEach(instance -> instance.stopping |= !instance.newVersion);
    tick();
  }

  private boolean isFinished() {
    return replays.isOver()
        && rows.isEmpty()
        && broker.partitions.stream().allMatch(Partition::finished)
        && guarantees.firstUnfinished().isEmpty();
  }

  private void start(boolean newVersion) {
    Duration year = Duration.ofDays(365);
    Registration registration =
        new Registration(
            "ledger",
            (newVersion ? "new-" : "old-") + ++started,
            plot == Plot.PLAIN ? "" : newVersion ? "new" : "old",
            newVersion ? newOrdering : oldOrdering,
            newVersion ? newWhenOvertaken : WhenOvertaken.UNSAFE,
            year,
            year,
            1_000,
            Duration.ofSeconds(30),
            Duration.ofMinutes(2),
            newVersion
                ? Set.of(SimulatedBroker.PAYMENTS, SimulatedBroker.REFUNDS)
                : Set.of(SimulatedBroker.PAYMENTS),
            false,
            false,
            Set.of(Redrive.Kind.REHEARSAL, Redrive.Kind.RECONCILIATION, Redrive.Kind.REPROCESS));
    instances.add(
        new SimulatedInstance(
            this, registration, newVersion, newVersion ? newBatches : oldBatches));
  }

  private void remove(SimulatedInstance instance) {
    instances.remove(instance);
    instance.gone = true;
    ownedBy(instance).forEach(partition -> broker.move(partition, null));
  }

  private void reassign(Partition partition) {
    List<SimulatedInstance> readers =
        instances.stream()
            .filter(each -> !each.paused && !each.stopping)
            .filter(each -> each.registration.sources().contains(partition.topic))
            .toList();
    SimulatedInstance reader =
        readers.isEmpty() ? null : readers.get(random.nextInt(readers.size()));
    log.accept(() -> "%s/%d moves to %s".formatted(partition.topic, partition.number, reader));
    broker.move(partition, reader);
  }

  private List<Partition> ownedBy(SimulatedInstance instance) {
    return broker.partitions.stream().filter(each -> instance.equals(each.owner)).toList();
  }

  /** Whether this version's batches, if it has any, are shared transactions. */
  boolean shares(boolean newVersion) {
    return (seed & (newVersion ? 2 : 1)) != 0;
  }
}
