package dev.backstop.it.simulation;

import static dev.backstop.it.simulation.Guarantees.require;

import dev.backstop.Origin;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Partition;
import dev.backstop.spi.Replays;
import dev.backstop.triage.Redrive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Brings about what a {@link Plot} adds to a history: orders, failovers, deploys and traffic. */
final class ReplayStory {
  private static final int MOST_MINUTES_OF_TRAFFIC = 200;
  private static final int MINUTES_TO_HEAL = 50;

  final SimulatedHealer healer;
  final ReprocessPromises reprocessing;
  final ReconciliationPromises reconciling;
  final RehearsalPromises rehearsing = new RehearsalPromises();
  final HealingPromises healing;

  private final Simulation world;
  private final Plot plot;
  private final Map<Long, Redrive.Kind> running = new LinkedHashMap<>();
  private boolean newVersionDeployed;
  private int calmMinutes;

  ReplayStory(Simulation world) {
    this.world = world;
    this.plot = world.plot;
    this.reprocessing = new ReprocessPromises(world.broker);
    this.healer = new SimulatedHealer(world);
    this.reconciling = new ReconciliationPromises(world);
    this.healing = new HealingPromises(world);
  }

  void produce() {
    if (plot == Plot.BAD_DEPLOY) {
      world.broker.produce(Sent.Flaw.BUG);
    } else if (plot == Plot.HEALING && world.random.nextInt(6) == 0) {
      world.broker.produce(Sent.Flaw.FLAKY);
    } else {
      world.broker.produce();
    }
  }

  /** Steady traffic at its worst: a message is done just before each look ahead of a reprocess. */
  void keepTrafficUp() {
    if (world.calm) {
      world.broker.produce(Sent.Flaw.NONE);
      while (!world.isIdle()) {
        world.advance();
      }
    }
  }

  boolean hasOperator() {
    return !plot.heals()
        || (calmMinutes > MINUTES_TO_HEAL && (plot == Plot.HEALING || healing.meetsStatedLimit()));
  }

  /** Now and then, has the instances of one version make way for the other. */
  void deploy() {
    boolean mayChange = plot == Plot.HEALING || (plot == Plot.BAD_DEPLOY && !newVersionDeployed);
    if (mayChange && !world.calm && world.random.nextInt(12) == 0) {
      newVersionDeployed = !newVersionDeployed;
      world.instances().forEach(each -> each.stopping |= each.newVersion != newVersionDeployed);
    }
  }

  /** A bad version has ended its last attempt before its fix starts. */
  boolean mayStart() {
    return plot != Plot.BAD_DEPLOY
        || !(newVersionDeployed || world.calm)
        || world.instances().stream().allMatch(each -> each.newVersion);
  }

  boolean startsNewVersion() {
    return plot.heals() ? newVersionDeployed : world.random.nextBoolean();
  }

  /** What happens each minute, while these instances are awake. */
  void tick(List<SimulatedInstance> awake) {
    if (plot == Plot.PLAIN) {
      return;
    }
    SimulatedInstance any = awake.get(world.random.nextInt(awake.size()));
    // A verdict may have changed with the settings, which must be seen before it is acted on.
    world.storeChanged(() -> "the instances have agreed on their settings");
    world.rows();
    any.store.advance();
    world.storeChanged(() -> any + " advances the replays");
    world.rows();
    awake.forEach(instance -> instance.carrier.tick());
    healer.tick(any);

    checkEnded();
    if (world.calm) {
      inCalm();
    } else if (!plot.heals()) {
      underFaults();
    }
  }

  void handlerStarts(SimulatedTurn turn) {
    reprocessing.handlerStarts(turn);
    healing.handlerStarts(turn);
  }

  void recorded(SimulatedTurn turn, Outcome outcome, boolean withHandlersWrites) {
    reprocessing.recorded(turn, outcome, withHandlersWrites);
    healing.recorded(turn, outcome);
  }

  boolean isOver() {
    return running.isEmpty();
  }

  void checkEnd() {
    reprocessing.checkKeys(List.of());
  }

  private void checkEnded() {
    for (long id : List.copyOf(running.keySet())) {
      SharedStore.Report report = world.store.report(id);
      if (!report.state().ended()) {
        continue;
      }
      Redrive.Kind kind = running.remove(id);
      world.note(
          () ->
              "the %s has ended: %s"
                  .formatted(
                      kind.label(),
                      report.state() == Redrive.State.FINISHED ? report : report.state()));
      if (report.state() == Redrive.State.FINISHED) {
        switch (kind) {
          case REPROCESS -> reprocessing.finished(id);
          case RECONCILIATION -> reconciling.finished(id, report);
          default -> rehearsing.finished(id, report);
        }
      }
    }
    reprocessing.checkKeys(world.rows());
  }

  private void underFaults() {
    int dice = world.random.nextInt(16);
    if (plot == Plot.FAILOVER && dice == 0) {
      failOver();
    } else if (dice < 3) {
      reconcile(
          world.random.nextInt((int) world.now + 1),
          plot == Plot.FAILOVER && world.random.nextBoolean());
    } else if (plot == Plot.REPLAYS && dice < 6) {
      world.store.newestVersion().ifPresent(this::reprocess);
    } else if (plot == Plot.REPLAYS && dice < 10 && world.store.newestVersion().isPresent()) {
      rehearse();
    }
  }

  private void inCalm() {
    calmMinutes++;
    if (running.containsValue(Redrive.Kind.REPROCESS)) {
      require(
          calmMinutes < MOST_MINUTES_OF_TRAFFIC, "reprocess ends: it goes on under steady traffic");
    } else if (plot == Plot.FAILOVER && reconciling.needsRepair()) {
      reconcile(0, true);
    }
  }

  /**
   * To the standby that takes over, it is as if the instances had died a little earlier, while the
   * broker's offsets went on. No card is charged in that time.
   */
  private void failOver() {
    world.instances().forEach(world::crash);
    for (int left = world.random.nextInt(4); left > 0; left--) {
      world.broker.produce();
    }
    for (SimulatedBroker.Partition partition : world.broker.partitions) {
      int from = partition.acknowledged.nextClearBit(0);
      int to = from + world.random.nextInt(partition.log.size() - from + 1);
      for (Sent sent : partition.log.subList(from, to)) {
        world.note(() -> "a failover loses what was committed of " + sent);
        world.guarantees.lost(sent);
        reconciling.lost(sent);
      }
      partition.acknowledged.set(from, to);
    }
  }

  private void reconcile(long sinceMinute, boolean repairs) {
    String version = world.store.newestVersion().orElse(null);
    if (version != null && !running.containsValue(Redrive.Kind.RECONCILIATION)) {
      RangeOrder order =
          new RangeOrder(
              Redrive.Kind.RECONCILIATION,
              version,
              sinceMinute,
              null,
              repairs,
              false,
              range(sinceMinute));
      reconciling.ordered(start(order), order);
    }
  }

  private void reprocess(String version) {
    List<Sent> all = world.broker.all();
    if (!running.containsValue(Redrive.Kind.REPROCESS) && !all.isEmpty()) {
      Sent some = all.get(world.random.nextInt(all.size()));
      String key = world.random.nextInt(4) == 0 ? some.key() : null;
      RangeOrder order =
          new RangeOrder(
              Redrive.Kind.REPROCESS,
              version,
              some.minute(),
              key,
              false,
              world.random.nextBoolean(),
              range(some.minute()));
      reprocessing.ordered(start(order), order);
    }
  }

  private void rehearse() {
    List<Origin> letters =
        world.rows().stream().filter(SharedStore.Row::dead).map(SharedStore.Row::origin).toList();
    if (!running.containsValue(Redrive.Kind.REHEARSAL) && !letters.isEmpty()) {
      long id = world.store.rehearse(letters);
      running.put(id, Redrive.Kind.REHEARSAL);
      rehearsing.ordered(id, letters.size());
      world.note(() -> "the operator rehearses " + letters);
    }
  }

  private long start(RangeOrder order) {
    long id = world.store.order(order);
    running.put(id, order.kind());
    world.note(() -> "the operator gives " + order);
    return id;
  }

  private List<Replays.Cursor> range(long sinceMinute) {
    return world.broker.partitions.stream()
        .map(
            each ->
                new Replays.Cursor(
                    new Partition(each.topic, each.number),
                    each.log.stream().filter(sent -> sent.minute() < sinceMinute).count(),
                    each.log.size()))
        .toList();
  }
}
