package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.Ordering;
import dev.backstop.it.simulation.ModelStore.ModelMessage;
import dev.backstop.spi.AutoRedrives;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Rehearsals;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Reprocesses;
import dev.backstop.spi.StepsInDoubt;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The model's carriers, traces, reconciliations and reprocesses, as one instance sees them. */
record ModelReplays(ModelStore store, Registration instance) implements Replays, Reprocesses {
  private static final int MAX_CARRIER_DEATHS = 3;
  private static final int SAMPLE = 50;
  private static final int FAILURES_TO_STOP = 10;

  /** Stops the rehearsals of a version that has been replaced, and moves the others on. */
  static void followVersion(ModelStore store) {
    String newest = store.newest();
    for (ModelReplay replay : store.replays.values()) {
      if (newest == null || replay.state.ended() || newest.equals(replay.version)) {
        continue;
      }
      if (replay.order != null) {
        replay.version = newest;
      } else if (replay.kind == Redrive.Kind.REHEARSAL) {
        replay.superseded = true;
        replay.end(store, Redrive.State.STOPPED);
      }
    }
  }

  @Override
  public List<Replay> take() {
    List<Replay> carried = new ArrayList<>();
    for (ModelReplay replay : store.replays.values()) {
      if (mayTake(replay)) {
        if (replay.carrier != null) {
          replay.formerCarriers.add(replay.carrier.instance());
        }
        replay.carrier = instance;
        replay.term++;
      }
      if (replay.isCarriedBy(instance) && deathsOf(replay) >= MAX_CARRIER_DEATHS) {
        replay.end(store, Redrive.State.STOPPED);
      } else if (replay.isCarriedBy(instance)) {
        carried.add(
            new Replay(
                replay.id,
                replay.kind,
                replay.automatic,
                replay.order == null
                    ? null
                    : Instant.EPOCH.plus(Duration.ofMinutes(replay.order.sinceMinute())),
                null,
                replay.order == null ? null : replay.order.keyBytes(),
                List.copyOf(replay.cursors.values()),
                replay.term));
      }
    }
    return carried;
  }

  @Override
  public boolean locate(long id, List<Cursor> cursors, List<String> cautions) {
    throw new UnsupportedOperationException("a simulated order comes with its range");
  }

  @Override
  public boolean stop(long id, String because) {
    return change(id, replay -> replay.end(store, Redrive.State.STOPPED));
  }

  @Override
  public boolean finish(long id) {
    return change(id, replay -> replay.end(store, Redrive.State.FINISHED));
  }

  @Override
  public TraceRows traces(Collection<UUID> origins, Collection<UUID> claims) {
    Map<UUID, Standing> stored = new HashMap<>();
    Map<UUID, TraceRows.Finished> inbox = new HashMap<>();
    for (UUID origin : origins) {
      ModelMessage row = store.messages.get(origin);
      if (row != null) {
        stored.put(origin, row.dead ? Standing.DEAD : Standing.PARKED);
      }
    }
    Stream.concat(origins.stream(), claims.stream())
        .filter(store.inbox::containsKey)
        .forEach(
            hash -> {
              InboxRow row = store.inbox.get(hash);
              ModelStore.Finish finish = store.finishes.get(hash);
              inbox.put(
                  hash,
                  new TraceRows.Finished(
                      finish.standing(),
                      row.digest(),
                      row.contentDigest(),
                      Duration.ofMinutes(finish.minute()).toMillis()));
            });
    return new TraceRows(stored, inbox, Set.of(), 0, 0);
  }

  @Override
  public boolean account(
      long id, Cursor moved, Map<Standing, Long> counts, List<RawMessage> missing) {
    return change(
        id,
        replay -> {
          if (replay.order.repairs()) {
            missing.forEach(record -> repair(Simulation.HASHES.live(record, Ordering.KEY)));
          }
          replay.processed +=
              counts.values().stream().mapToLong(Long::longValue).sum() - missing.size();
          replay.failed += missing.size();
          replay.moveTo(moved);
        });
  }

  @Override
  public Optional<Pace> step(long id, int maxInFlight) {
    ModelReplay replay = store.replays.get(id);
    change(id, this::count);
    int inFlight = replay.inFlight.size();
    return replay.isCarriedBy(instance)
        ? Optional.of(new Pace(Math.max(0, maxInFlight - inFlight), inFlight))
        : Optional.empty();
  }

  @Override
  public boolean feed(long id, List<Cursor> moved, List<RawMessage> records) {
    return change(
        id,
        replay -> {
          records.forEach(record -> park(replay, Simulation.HASHES.live(record, Ordering.KEY)));
          moved.forEach(replay::moveTo);
        });
  }

  @Override
  public boolean exclude(long id, Set<UUID> claimHashes) {
    ModelReplay replay = store.replays.get(id);
    boolean excludes =
        replay.isCarriedBy(instance) && replay.report().counted() == 0 && replay.inFlight.isEmpty();
    if (excludes) {
      claimHashes.forEach(hash -> store.addToInbox(hash, new InboxRow(0, 0, false)));
    }
    return excludes;
  }

  @Override
  public boolean holdIntake(long id, Duration atMost) {
    return change(id, replay -> store.intakeHeldUntil = store.now + atMost.toMinutes());
  }

  @Override
  public Rehearsals rehearsals() {
    return new ModelRehearsals(store, instance);
  }

  @Override
  public Reprocesses reprocesses() {
    return this;
  }

  @Override
  public StepsInDoubt stepsInDoubt() {
    return new ModelStepsInDoubt(store, instance);
  }

  @Override
  public AutoRedrives automatic() {
    return new ModelAutoRedrives(store, instance);
  }

  private boolean mayTake(ModelReplay replay) {
    return replay.kind != Redrive.Kind.REDRIVE
        && !replay.state.ended()
        && replay.version.equals(instance.version())
        && !replay.isCarriedBy(instance)
        && (!replay.hasCarrierOfItsVersion()
            || !store.hasRow(replay.carrier.instance())
            || (store.isSilent(replay.carrier.instance())
                && !store.hasJustReturned(instance.instance())));
  }

  private long deathsOf(ModelReplay replay) {
    return replay.formerCarriers.stream()
        .distinct()
        .filter(each -> store.hasRow(each) && store.isSilent(each))
        .count();
  }

  private boolean change(long id, Consumer<ModelReplay> change) {
    ModelReplay replay = store.replays.get(id);
    boolean carries = replay.isCarriedBy(instance);
    if (carries) {
      change.accept(replay);
    }
    return carries;
  }

  private void count(ModelReplay replay) {
    if (!replay.inFlight.isEmpty()) {
      replay.formerCarriers.clear();
    }
    replay.countResults(store);
    if (replay.sampleFailed >= FAILURES_TO_STOP
        && replay.sampleFailed * SAMPLE >= replay.sampleRan * FAILURES_TO_STOP) {
      replay.end(store, Redrive.State.STOPPED);
    } else if (replay.sampleRan >= SAMPLE) {
      replay.sampleRan = 0;
      replay.sampleFailed = 0;
    }
  }

  private void park(ModelReplay replay, Inbound.Live first) {
    UUID origin = Hashes.reprocessed(first.originHash(), replay.id);
    if (store.messages.containsKey(origin)) {
      throw new IllegalStateException(
          "reprocess: %s is parked twice".formatted(first.message().origin()));
    }
    ModelMessage row =
        store.park(
            new Inbound.Live(first.message(), origin, first.keyHash(), first.payloadDigest()));
    row.redriveId = replay.id;
    row.reprocessOf = first.originHash();
    replay.inFlight.add(row);
    store.refresh(first.keyHash());
  }

  private void repair(Inbound.Live lost) {
    if (store.messages.containsKey(lost.originHash())
        || store.inbox.containsKey(lost.originHash())) {
      return;
    }
    store.addToInbox(lost.originHash(), new InboxRow(0, 0, true));
    ModelMessage row = store.park(lost);
    row.dead = true;
    row.hasDied = true;
    row.inboxHash = lost.originHash();
    row.kind = FailureKind.IMPORTED;
    row.risks.add(Risk.IMPORTED);
    store.refresh(lost.keyHash());
  }
}
