package dev.backstop.internal.replay;

import dev.backstop.internal.common.Meters;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.run.KeyRehearsal;
import dev.backstop.internal.run.Rehearser;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Rehearsed;
import dev.backstop.spi.Replays;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a rehearsal through its dead letters, key by key. */
final class RehearsalRun implements ReplayRun {
  private static final Logger log = LoggerFactory.getLogger(RehearsalRun.class);
  private static final Duration STEP = Duration.ofMillis(200);
  // Beside live traffic it works a third of the time.
  private static final int REST_PER_WORK = 2;
  private static final Duration LONGEST_REST = Duration.ofSeconds(1);

  private final Replays.Replay replay;
  private final Rehearsals store;
  private final Rehearser rehearser;
  private final Meters meters;
  private final BooleanSupplier hasLiveWork;
  private final NanoClock clock;
  private final Deque<KeyRehearsal> keys = new ArrayDeque<>();
  private boolean warned;

  RehearsalRun(
      Replays.Replay replay,
      Rehearsals store,
      Rehearser rehearser,
      Meters meters,
      BooleanSupplier hasLiveWork,
      NanoClock clock) {
    this.replay = replay;
    this.store = store;
    this.rehearser = rehearser;
    this.meters = meters;
    this.hasLiveWork = hasLiveWork;
    this.clock = clock;
  }

  @Override
  public Optional<Duration> step() throws InterruptedException {
    long began = clock.now();
    if (keys.isEmpty()) {
      keys.addAll(rehearser.admit(store.next(replay.id())));
    }
    List<Rehearsed> results = new ArrayList<>();
    boolean besideLive = false;
    while (!keys.isEmpty() && (results.isEmpty() || clock.since(began).compareTo(STEP) < 0)) {
      List<Rehearsed> more = rehearser.rehearse(keys.element());
      results.addAll(more);
      besideLive |= hasLiveWork.getAsBoolean();
      if (keys.element().isOver()) {
        keys.remove();
      } else if (more.isEmpty() && results.isEmpty()) {
        return Optional.of(STEP); // something was in its way
      }
    }
    if (!store.record(replay.id(), results)) {
      return Optional.empty();
    }
    results.forEach(this::count);
    if (replay.holdsKeys()
        && !warned
        && results.stream().anyMatch(result -> !(result instanceof Rehearsed.Passed))) {
      warned = true;
      log.warn(
          "Not all dead letters pass the automatic rehearsal. When it ends, later messages of their keys may overtake them; see: redrive-cli replays {}",
          replay.id());
    }
    // Resting would only keep the live messages that it holds waiting.
    return Optional.of(
        besideLive && !replay.holdsKeys()
            ? Collections.min(List.of(LONGEST_REST, clock.since(began).multipliedBy(REST_PER_WORK)))
            : Duration.ZERO);
  }

  private void count(Rehearsed result) {
    meters.countRehearsed(
        result instanceof Rehearsed.Passed
            ? Meters.Rehearsal.PASSED
            : result instanceof Rehearsed.Failed
                ? Meters.Rehearsal.FAILED
                : Meters.Rehearsal.INCONCLUSIVE);
  }
}
