package dev.backstop.it.simulation;

import dev.backstop.internal.common.Settings;
import dev.backstop.internal.replay.LookBack;
import dev.backstop.internal.replay.ReconciliationRun;
import dev.backstop.internal.replay.ReplayRun;
import dev.backstop.internal.replay.ReprocessRun;
import dev.backstop.internal.replay.Standings;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Reprocesses;
import dev.backstop.spi.Rereader;
import dev.backstop.triage.Redrive;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An instance's thread for replays. A step of a run makes several calls and cannot be split into
 * events, so the rest of the world takes its own steps inside each call.
 */
final class SimulatedCarrier {
  private static final Set<String> CHANGES =
      Set.of("account", "finish", "step", "feed", "exclude", "holdIntake");
  private static final long LOOK_BACK_WINDOW = 10_000;

  private final SimulatedInstance instance;
  private final Simulation world;
  private final Map<Long, Carried> carried = new LinkedHashMap<>();
  private final Settings.Capacity capacity;
  private boolean busy;

  private record Carried(int term, ReplayRun run) {}

  /** A call has failed, before or after its effect, or the instance has died. */
  private static final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    CallFailed() {
      super(null, null, false, false);
    }
  }

  SimulatedCarrier(SimulatedInstance instance) {
    this.instance = instance;
    this.world = instance.world;
    this.capacity =
        new Settings.Capacity(1, 100, 1_000, 1_000, 2 + world.random.nextInt(20), 1_000);
  }

  void tick() {
    if (!busy && !instance.stopping) {
      busy = true;
      instance.later(() -> runOnce(true));
    }
  }

  /** Makes a call to the store, after whatever happens first. */
  <R> R call(Supplier<R> call) {
    pass();
    if (world.storeDown) {
      throw new CallFailed();
    }
    R answer = call.get();
    if (world.injects()) {
      throw new CallFailed();
    }
    return answer;
  }

  /** Lets others act, for as long as this instance is paused. */
  void pass() {
    int steps = world.random.nextInt(8) == 0 ? world.random.nextInt(30) : 0;
    for (; !instance.gone && (steps > 0 || instance.paused); steps--) {
      world.advance();
    }
    if (instance.gone) {
      throw new CallFailed();
    }
  }

  private void runOnce(boolean takes) {
    if (takes && !take()) {
      busy = false;
      return;
    }
    boolean goesOn = false;
    for (long id : List.copyOf(carried.keySet())) {
      Optional<Duration> next = step(carried.get(id).run());
      if (next.isEmpty()) {
        carried.remove(id);
      }
      goesOn |= next.isPresent() && (next.get().isZero() || world.random.nextInt(4) > 0);
    }
    busy = goesOn && !instance.stopping;
    if (busy) {
      long minute = world.now;
      instance.later(() -> runOnce(world.now > minute));
    }
  }

  private boolean take() {
    List<Replays.Replay> mine;
    try {
      mine = call(this::takeInStore);
    } catch (CallFailed e) {
      return false;
    }
    Map<Long, Carried> before = new HashMap<>(carried);
    carried.clear();
    for (Replays.Replay replay : mine) {
      Carried known = before.get(replay.id());
      if (known == null || known.term() != replay.term()) {
        world.note(() -> instance + " begins a run of the " + replay.kind().label());
        known = new Carried(replay.term(), runOf(replay));
      }
      carried.put(replay.id(), known);
    }
    return true;
  }

  private List<Replays.Replay> takeInStore() {
    List<Replays.Replay> mine = instance.store.replays().take();
    world.replays.healing.taken(mine);
    return mine;
  }

  private static Optional<Duration> step(ReplayRun run) {
    try {
      return run.step();
    } catch (CallFailed e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The run's clock shows a second for each minute, so that its waits fit a history. */
  private ReplayRun runOf(Replays.Replay replay) {
    if (replay.kind() == Redrive.Kind.REHEARSAL) {
      return new SimulatedRehearsal(instance, replay.id());
    }
    Replays store = withFaults(Replays.class, instance.store.replays());
    Rereader reader = new SimulatedRereader(instance);
    Standings standings =
        (records, checkpoint) -> SimulatedTraces.standings(instance, store, records, checkpoint);
    if (replay.kind() == Redrive.Kind.RECONCILIATION) {
      return new ReconciliationRun(
          replay,
          store,
          () -> reader,
          world.replays.reconciling.checking(standings, instance),
          (standing, count) -> {});
    }
    world.replays.reprocessing.carriedBy(replay.id(), instance);
    return new LookBack(
        replay,
        store.reprocesses(),
        () -> reader,
        (records, since) -> SimulatedTraces.lateHashes(instance, store, records, since),
        LOOK_BACK_WINDOW,
        new ReprocessRun(
            replay,
            store,
            () -> reader,
            standings,
            capacity,
            instance::drain,
            () -> Duration.ofSeconds(world.now).toNanos()));
  }

  private <T> T withFaults(Class<T> type, T store) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getReturnType().equals(Reprocesses.class)
                    ? withFaults(Reprocesses.class, instance.store.replays().reprocesses())
                    : call(() -> invoke(store, method, arguments))));
  }

  private Object invoke(Object store, Method method, Object[] arguments) {
    // Back from the run's clock to the store's.
    Object[] given =
        Stream.of(arguments)
            .map(each -> each instanceof Duration time ? time.multipliedBy(60) : each)
            .toArray();
    try {
      Object answer = method.invoke(store, given);
      if (CHANGES.contains(method.getName())) {
        world.storeChanged(
            () ->
                "%s calls %s%s: %s"
                    .formatted(
                        instance,
                        method.getName(),
                        Stream.of(given)
                            .filter(each -> each instanceof Replays.Cursor || each instanceof Map)
                            .toList(),
                        answer));
      }
      return answer;
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e.getCause().getMessage(), e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
