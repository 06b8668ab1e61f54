package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.it.simulation.ModelStore.ModelMessage;
import dev.backstop.spi.Registration;
import dev.backstop.spi.RehearsalTransaction;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Rehearsed;
import dev.backstop.spi.TransactionOpener;
import dev.backstop.triage.Page;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The model's rehearsals. All that is left of one fits a page. */
record ModelRehearsals(ModelStore store, Registration instance) implements Rehearsals {
  /** Starts a rehearsal of dead letters that are in the order of their ids. */
  static ModelReplay plan(ModelStore store, String version, List<ModelMessage> letters) {
    ModelReplay replay = store.start(Redrive.Kind.REHEARSAL, version);
    Map<UUID, List<ModelReplay.Item>> byKey = new LinkedHashMap<>();
    letters.forEach(
        letter ->
            byKey
                .computeIfAbsent(letter.received.keyHash(), key -> new ArrayList<>())
                .add(new ModelReplay.Item(letter)));
    byKey.values().forEach(replay.items::addAll);
    return replay;
  }

  @Override
  public Page next(long id) {
    ModelReplay replay = store.replays.get(id);
    List<Letter> left = replay.items.stream().skip(replay.fedThrough).map(this::read).toList();
    return new Page(
        left,
        replay.fedThrough > 0
            && !left.isEmpty()
            && replay
                .items
                .get(replay.fedThrough - 1)
                .letter()
                .received
                .keyHash()
                .equals(left.get(0).keyHash()));
  }

  @Override
  public RehearsalTransaction begin(TransactionOpener opener, Duration patience) {
    throw new UnsupportedOperationException("a simulated handler has no tables");
  }

  @Override
  public boolean record(long id, List<Rehearsed> results) {
    ModelReplay replay = store.replays.get(id);
    if (!replay.isCarriedBy(instance)) {
      return false;
    }
    results.forEach(result -> record(replay, result));
    replay.formerCarriers.clear();
    if (results.isEmpty() || replay.fedThrough >= replay.items.size()) {
      if (replay.automatic) {
        new ModelAutoRedrives(store, instance).redrivePassed(replay);
      }
      replay.end(store, Redrive.State.FINISHED);
    }
    return true;
  }

  private void record(ModelReplay replay, Rehearsed result) {
    ModelReplay.ItemState state = ModelReplay.ItemState.SKIPPED;
    if (result instanceof Rehearsed.Passed) {
      state = ModelReplay.ItemState.PROCESSED;
      replay.items.stream()
          .filter(item -> item.letter().id == result.id() && item.isUnchanged(store))
          .forEach(item -> item.letter().needsFix = false);
    } else if (result instanceof Rehearsed.Failed) {
      state = ModelReplay.ItemState.FAILED;
    }
    replay.results.putIfAbsent(result.id(), state);
    replay.count(state);
    replay.fedThrough++;
  }

  private Letter read(ModelReplay.Item item) {
    ModelMessage letter = item.letter();
    ModelLeases leases = new ModelLeases(store, instance);
    boolean mayRun =
        item.isUnchanged(store)
            && letter.kind != FailureKind.CRASH
            && letter.strikes == 0
            && !store.openRisks(letter).contains(Risk.IN_DOUBT)
            && leases.reads(letter);
    return new Letter(
        letter.id,
        letter.received.keyHash(),
        mayRun ? leases.asRedriven(letter) : null,
        mayRun ? null : "it must not run");
  }
}
