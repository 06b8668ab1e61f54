package dev.backstop.internal.replay;

import dev.backstop.internal.common.Alarm;
import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.run.Rehearser;
import dev.backstop.internal.run.TraceFinder;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Rereader;
import dev.backstop.triage.Redrive;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Makes the run of each kind of replay. Each has a reader of its own, until {@link #disconnect}.
 */
public final class ReplayRuns {
  private static final long LOOK_BACK_WINDOW = 10_000;

  private final Settings<?> settings;
  private final Replays replays;
  private final Rehearser rehearser;
  private final TraceFinder traces;
  private final Meters meters;
  private final Alarm parkedDue;
  private final BooleanSupplier hasLiveWork;
  private final NanoClock clock;
  private final Map<Long, Rereader> readers = new ConcurrentHashMap<>();

  /** {@code parkedDue} is rung when records have been parked to run. */
  public ReplayRuns(
      Settings<?> settings,
      Replays replays,
      Rehearser rehearser,
      TraceFinder traces,
      Meters meters,
      Alarm parkedDue,
      BooleanSupplier hasLiveWork,
      NanoClock clock) {
    this.settings = settings;
    this.replays = replays;
    this.rehearser = rehearser;
    this.traces = traces;
    this.meters = meters;
    this.parkedDue = parkedDue;
    this.hasLiveWork = hasLiveWork;
    this.clock = clock;
  }

  /** Closes the readers. One that is used again connects anew. */
  public void disconnect() {
    disconnectAllBut(Set.of());
  }

  void disconnectAllBut(Set<Long> replayIds) {
    for (Long id : List.copyOf(readers.keySet())) {
      Rereader unneeded = replayIds.contains(id) ? null : readers.remove(id);
      if (unneeded != null) {
        unneeded.close();
      }
    }
  }

  static boolean lacksRange(Replays.Replay replay) {
    return replay.kind() != Redrive.Kind.REHEARSAL && replay.cursors() == null;
  }

  ReplayRun of(Replays.Replay replay) {
    if (replay.kind() == Redrive.Kind.REHEARSAL) {
      return new RehearsalRun(replay, replays.rehearsals(), rehearser, meters, hasLiveWork, clock);
    }
    Supplier<Rereader> reader =
        () -> readers.computeIfAbsent(replay.id(), id -> settings.source().reread(settings.name()));
    if (lacksRange(replay)) {
      return new RangeSearch(replay, replays, reader);
    } else if (replay.kind() == Redrive.Kind.RECONCILIATION) {
      return new ReconciliationRun(
          replay, replays, reader, traces::standings, meters::countReconciled);
    }
    ReplayRun feeding =
        new ReprocessRun(
            replay,
            replays,
            reader,
            traces::standings,
            settings.capacity(),
            parkedDue::ring,
            clock);
    Registration consumer = settings.registration();
    return consumer.identifiesByOrigin() && !consumer.opensEnvelopes()
        ? feeding
        : new LookBack(
            replay, replays.reprocesses(), reader, traces::lateHashes, LOOK_BACK_WINDOW, feeding);
  }
}
