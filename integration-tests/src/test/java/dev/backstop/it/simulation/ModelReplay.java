package dev.backstop.it.simulation;

import dev.backstop.it.simulation.ModelStore.ModelMessage;
import dev.backstop.spi.Partition;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Replays;
import dev.backstop.triage.Redrive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A row of the table of replays, with its items and cursors. An operator's redrive has none. */
final class ModelReplay {
  final long id;
  final Redrive.Kind kind;

  final Map<Partition, Replays.Cursor> cursors = new LinkedHashMap<>();
  final List<Item> items = new ArrayList<>();
  final List<ModelMessage> inFlight = new ArrayList<>();
  final Map<Long, ItemState> results = new HashMap<>();
  Redrive.State state = Redrive.State.RUNNING;
  RangeOrder order;
  String version;
  Registration carrier;
  int term;
  final List<String> formerCarriers = new ArrayList<>();
  int fedThrough;
  boolean automatic;
  boolean superseded;
  long endedAt;
  long processed;
  long failed;
  long skipped;
  long sampleRan;
  long sampleFailed;

  /** How an item has ended. */
  enum ItemState {
    PROCESSED,
    FAILED,
    SKIPPED
  }

  /** A dead letter, and how often it had been redriven when it was planned. */
  record Item(ModelMessage letter, int redrives) {
    Item(ModelMessage letter) {
      this(letter, letter.redrives);
    }

    boolean isUnchanged(ModelStore store) {
      return letter.dead
          && letter.redrives == redrives
          && letter.equals(store.messages.get(letter.received.originHash()));
    }
  }

  ModelReplay(long id, Redrive.Kind kind, String version) {
    this.id = id;
    this.kind = kind;
    this.version = version;
  }

  boolean isCarriedBy(Registration instance) {
    return !state.ended() && instance.equals(carrier);
  }

  boolean hasCarrierOfItsVersion() {
    return carrier != null && carrier.version().equals(version);
  }

  void moveTo(Replays.Cursor cursor) {
    cursors.put(cursor.partition(), cursor);
    formerCarriers.clear();
  }

  void count(ItemState result) {
    processed += result == ItemState.PROCESSED ? 1 : 0;
    failed += result == ItemState.FAILED ? 1 : 0;
    skipped += result == ItemState.SKIPPED ? 1 : 0;
    sampleRan += result == ItemState.SKIPPED ? 0 : 1;
    sampleFailed += result == ItemState.FAILED ? 1 : 0;
  }

  /** Counts those in flight that have finished, and lets go those that are deferred. */
  void countResults(ModelStore store) {
    for (ModelMessage row : List.copyOf(inFlight)) {
      if (!results.containsKey(row.id) && (row.dead || waitsForDeferral(store, row))) {
        results.put(row.id, ItemState.SKIPPED);
      }
      if (results.containsKey(row.id)) {
        count(results.get(row.id));
        inFlight.remove(row);
      }
    }
  }

  void end(ModelStore store, Redrive.State how) {
    state = how;
    endedAt = store.now;
    if (kind == Redrive.Kind.REPROCESS) {
      store.intakeHeldUntil = 0;
    }
  }

  SharedStore.Report report() {
    return new SharedStore.Report(state, version, superseded, processed, failed, skipped);
  }

  private static boolean waitsForDeferral(ModelStore store, ModelMessage row) {
    ModelMessage first = store.keys.get(row.received.keyHash()).firstParked();
    return first.dueAt == first.deferredUntil && first.dueAt > store.now;
  }
}
