package dev.backstop.it.simulation;

import dev.backstop.internal.rules.CrashSuspects;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.rules.LiveOrder;
import dev.backstop.internal.rules.ParkedOrder;
import dev.backstop.it.simulation.SimulatedBroker.Lent;
import dev.backstop.it.simulation.SimulatedBroker.Partition;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Leases;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One process. Where the runtime has threads, it has a list of events, from which the simulation
 * picks. Like the runtime, it leaves the order of messages to {@link LiveOrder} and {@link
 * ParkedOrder}.
 */
final class SimulatedInstance {
  final Simulation world;
  final Registration registration;
  final boolean newVersion;
  final SharedStore.Access store;

  /** Null if its handler takes one message at a time. */
  final SimulatedBatcher batcher;

  /** Null in a history without replays. */
  final SimulatedCarrier carrier;

  final List<Runnable> events = new ArrayList<>();
  boolean paused;
  boolean stopping;
  boolean beating;
  boolean gone;
  boolean intakeHeld;
  int handlersRunning;
  SimulatedTurn suspect;
  SimulatedTurn alone;

  /** How many of its calls the store has failed. */
  int outages;

  private final LiveOrder<SimulatedTurn.Live> lanes = new LiveOrder<>();
  private final Set<Lease> leases = new LinkedHashSet<>();
  private final List<Lent> unnoticedLosses = new ArrayList<>();
  private boolean started;
  private boolean admitting;
  private boolean acquiring;
  private boolean acquireAgain;

  SimulatedInstance(
      Simulation world, Registration registration, boolean newVersion, boolean batches) {
    this.batcher = batches ? new SimulatedBatcher(this, world.shares(newVersion)) : null;
    this.world = world;
    this.registration = registration;
    this.newVersion = newVersion;
    this.store = world.store.register(registration);
    this.carrier = world.plot == Plot.PLAIN ? null : new SimulatedCarrier(this);
  }

  void later(Runnable event) {
    events.add(event);
  }

  /** Repeats a call until its reply arrives, which is an event of its own. */
  <R> void insist(Supplier<R> call, Consumer<R> reply) {
    call(call, reply, () -> insist(call, reply));
  }

  /** Makes a call, which may fail before or after it has had its effect. */
  <R> void call(Supplier<R> call, Consumer<R> reply, Runnable failed) {
    later(
        () -> {
          R answer = world.storeDown ? null : call.get();
          if (world.storeDown || world.injects()) {
            outages++;
            failed.run();
          } else {
            later(() -> reply.accept(answer));
          }
        });
  }

  /** The periodic work. */
  void tick() {
    boolean wasHeld = intakeHeld;
    intakeHeld = store.heartbeat().pauses().forReprocess();
    beating = true;
    if (wasHeld && !intakeHeld) {
      poll();
    }
    if (world.plot.heals() && !started) {
      world.replays.healer.rehearseUntried(this);
    }
    started = true;
    store.leases().renew(List.copyOf(leases));
    drain();
  }

  void lose(List<Lent> loans) {
    unnoticedLosses.addAll(loans);
    later(this::noticeLosses);
  }

  void gain() {
    noticeLosses();
    poll();
  }

  void poll() {
    if (!admitting) {
      admitting = true;
      later(this::fetch);
    }
  }

  void drain() {
    acquireAgain = acquiring;
    if (!acquiring && !stopping) {
      acquiring = true;
      call(this::acquire, this::startLeases, () -> acquiring = false);
    }
  }

  private void noticeLosses() {
    unnoticedLosses.forEach(loan -> loan.knownLost = true);
    unnoticedLosses.clear();
  }

  private void fetch() {
    List<SimulatedTurn.Live> turns = new ArrayList<>();
    for (Partition partition : world.broker.partitions) {
      if (equals(partition.owner) && !stopping && !intakeHeld) {
        for (Lent lent : partition.fetch(1 + world.random.nextInt(5))) {
          turns.add(new SimulatedTurn.Live(this, lent));
        }
      }
    }
    admitting = !turns.isEmpty();
    if (turns.isEmpty()) {
      return;
    }
    lanes.join(turns);
    List<SimulatedTurn.Live> decoded =
        turns.stream().filter(turn -> !turn.lent.suspect && !turn.abandoned()).toList();
    admit(
        decoded,
        decoded.stream().map(turn -> turn.message().keyHash()).toList(),
        heldKeys -> {
          List<LiveOrder.Move<SimulatedTurn.Live>> moves = new ArrayList<>();
          lanes.admitted(turns, heldKeys, moves);
          moves.forEach(this::carryOut);
          later(this::fetch);
        });
  }

  void admit(List<? extends SimulatedTurn> turns, List<UUID> keys, Consumer<Set<UUID>> then) {
    List<UUID> hashes = new ArrayList<>();
    turns.forEach(turn -> turn.decode(hashes));
    List<? extends SimulatedTurn> reprocessed =
        turns.stream().filter(SimulatedTurn::isReprocessed).toList();
    Runnable lookUp =
        () ->
            insist(
                () -> store.lookUp(hashes, keys),
                stored -> {
                  turns.forEach(turn -> turn.lookedUp(stored));
                  then.accept(stored.heldKeys());
                });
    if (reprocessed.isEmpty()) {
      lookUp.run();
    } else {
      SimulatedTraces.admit(this, reprocessed, lookUp);
    }
  }

  void offerFollowers(SimulatedTurn.Live leader, Predicate<SimulatedTurn> goOn) {
    lanes.offerFollowers(leader, goOn);
  }

  void followersCommitted(SimulatedTurn.Live leader, int followers) {
    List<LiveOrder.Move<SimulatedTurn.Live>> moves = new ArrayList<>();
    lanes.followersCommitted(leader, followers, moves);
    moves.forEach(this::carryOut);
  }

  void ended(SimulatedTurn.Live turn, Ending ending) {
    List<LiveOrder.Move<SimulatedTurn.Live>> moves = new ArrayList<>();
    lanes.ended(turn, ending, moves);
    moves.forEach(this::carryOut);
    if (ending == Ending.PARKED) {
      drain();
    }
  }

  private void carryOut(LiveOrder.Move<SimulatedTurn.Live> move) {
    if (move instanceof LiveOrder.Move.Start<SimulatedTurn.Live> start) {
      start.member().start(false);
    } else if (move instanceof LiveOrder.Move.Acknowledge<SimulatedTurn.Live> acknowledge) {
      world.guarantees.acknowledged(acknowledge.member().sent);
      acknowledge.member().lent.acknowledge();
    } else if (move instanceof LiveOrder.Move.Park<SimulatedTurn.Live> park) {
      insist(() -> commit(park.outcome()), result -> ended(park.first(), Ending.PARKED));
    }
  }

  Result commit(Outcome outcome) {
    Result result = store.commit(outcome);
    world.storeChanged(() -> "%s commits %s: %s".formatted(this, describe(outcome), result));
    return result;
  }

  private List<Leases.LeasedKey> acquire() {
    List<Leases.LeasedKey> keys =
        store.leases().acquire(1_000, 100_000, Long.MAX_VALUE).keys().stream()
            .sorted(Comparator.comparing(key -> key.lease().keyHash()))
            .toList();
    for (Leases.LeasedKey key : keys) {
      world.guarantees.leased(key, world.mayReplayOvertaken());
      world.storeChanged(
          () ->
              this
                  + " leases "
                  + key.messages().stream().map(SimulatedInstance::describe).toList());
    }
    return keys;
  }

  private void startLeases(List<Leases.LeasedKey> keys) {
    List<ParkedOrder<SimulatedTurn.Parked>> orders = new ArrayList<>();
    List<SimulatedTurn.Parked> decoded = new ArrayList<>();
    for (Leases.LeasedKey key : keys) {
      leases.add(key.lease());
      List<SimulatedTurn.Parked> turns =
          key.messages().stream().map(message -> new SimulatedTurn.Parked(this, message)).toList();
      ParkedOrder<SimulatedTurn.Parked> order = new ParkedOrder<>(key, turns);
      turns.forEach(turn -> turn.order = order);
      turns.stream()
          .filter(turn -> CrashSuspects.mayShareDecoder(turn.message()))
          .forEach(decoded::add);
      orders.add(order);
    }
    admit(
        decoded,
        List.of(),
        heldKeys -> {
          orders.forEach(this::next);
          acquiring = false;
          if (acquireAgain) {
            drain();
          }
        });
  }

  void next(ParkedOrder<SimulatedTurn.Parked> order) {
    ParkedOrder.Move<SimulatedTurn.Parked> move = order.next(!stopping);
    if (move instanceof ParkedOrder.Move.Start<SimulatedTurn.Parked> start) {
      start.member().start(start.behindDeadLetter());
    } else if (move instanceof ParkedOrder.Move.Release<SimulatedTurn.Parked> release) {
      insist(
          () -> commit(release.outcome()), result -> released(release.outcome().lease(), result));
    } else {
      next(order);
    }
  }

  private void released(Lease lease, Result result) {
    leases.remove(lease);
    if (result == Result.LEASE_LOST) {
      insist(
          () -> {
            store.leases().retractStrikes(lease);
            world.storeChanged(() -> this + " takes its strikes back");
            return true;
          },
          done -> {});
    }
    drain();
  }

  /** Leaves out ids and tokens, which each store draws in its own way. */
  private static String describe(Outcome outcome) {
    if (outcome instanceof Outcome.Failed failed) {
      return "%s of %s as %s"
          .formatted(
              outcome.getClass().getSimpleName(),
              failed.message().message().origin(),
              failed.failure().kind());
    } else if (outcome instanceof Outcome.Held held) {
      return "Held " + held.messages().stream().map(live -> live.message().origin()).toList();
    }
    return outcome.getClass().getSimpleName();
  }

  private static String describe(Inbound.Parked message) {
    Inbound.History history = message.history();
    if (message instanceof Inbound.Reprocessed) {
      return message.message().origin() + " again";
    }
    return "%s waited=%d inbox=%s effects=%s steps=%s%s"
        .formatted(
            message.message().origin(),
            history.waited().toMinutes(),
            history.inboxHash(),
            history.effectsHash(),
            history.hasSteps(),
            message instanceof Inbound.Redriven redriven ? " safe=" + redriven.safe() : "");
  }

  @Override
  public String toString() {
    return registration.instance();
  }
}
