package dev.backstop.it.simulation;

import dev.backstop.internal.rules.Batch;
import dev.backstop.it.simulation.ModelStore.ModelKey;
import dev.backstop.it.simulation.ModelStore.ModelMessage;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Leases;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Registration;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The model's leases. It has no limits on a batch: the simulation asks for everything. */
record ModelLeases(ModelStore store, Registration instance) implements Leases {

  @Override
  public Batch acquire(int maxKeys, int maxMessages, long maxBytes) {
    UUID token = new UUID(0, store.nextId());
    List<LeasedKey> leased = new ArrayList<>();
    store.keys.forEach(
        (hash, key) -> {
          ModelMessage first = key.firstParked();
          if (key.dueAt != null && key.dueAt <= store.now && (first == null || mayRun(first))) {
            takeOver(key);
            if (first == null || !ModelAutoRedrives.holdsBack(store, first)) {
              leased.add(lease(key, new Lease(hash, token)));
            } else {
              key.lease = null;
            }
          }
        });
    return new Batch(leased, null);
  }

  @Override
  public void renew(Collection<Lease> leases) {
    for (Lease lease : leases) {
      if (holds(lease)) {
        store.keys.get(lease.keyHash()).dueAt = store.now + instance.lease().toMinutes();
      }
    }
  }

  @Override
  public boolean markStarted(Inbound.Parked message) {
    ModelMessage row = store.messages.get(message.originHash());
    boolean marked = holds(message.lease()) && row != null && row.id == message.id();
    if (marked) {
      row.startedLease = message.lease().token();
    }
    return marked;
  }

  @Override
  public void retractStrikes(Lease lease) {
    ModelKey key = store.keys.get(lease.keyHash());
    for (ModelMessage row : key == null ? List.<ModelMessage>of() : key.messages) {
      if (!row.dead && lease.token().equals(row.struckLease) && row.strikes > 0) {
        row.strikes--;
        row.struckLease = null;
      }
    }
    store.refresh(lease.keyHash());
  }

  private void takeOver(ModelKey key) {
    for (ModelMessage row : key.messages) {
      if (key.lease != null && !row.dead && row.id <= key.readThrough) {
        store.overtakeByCalls(row);
        row.watched = true;
        if (key.lease.equals(row.startedLease)) {
          row.strikes++;
          row.struckLease = key.lease;
        }
      }
    }
  }

  private LeasedKey lease(ModelKey key, Lease lease) {
    List<Inbound.Parked> due =
        key.messages.stream()
            .filter(row -> !row.dead)
            .takeWhile(row -> !(store.blocking && key.hasDeadLetterBefore(row)))
            .takeWhile(row -> row.dueAt <= store.now && mayRun(row))
            .takeWhile(row -> !ModelAutoRedrives.holdsBack(store, row))
            .map(row -> read(row, lease))
            .toList();
    long beforeSuspect = due.stream().takeWhile(read -> read.history().strikes() == 0).count();
    List<Inbound.Parked> runnable = due.stream().limit(beforeSuspect + 1).toList();
    key.lease = lease.token();
    key.dueAt = store.now + instance.lease().toMinutes();
    key.readThrough = runnable.isEmpty() ? 0 : runnable.get(runnable.size() - 1).id();
    boolean hasDeadLetters = key.messages.stream().anyMatch(row -> row.hasDied && !row.overtaken);
    return new LeasedKey(lease, runnable, hasDeadLetters, store.blocking);
  }

  /** A dead letter as a redrive would read it, but under no lease. */
  Inbound.Redriven asRedriven(ModelMessage letter) {
    return (Inbound.Redriven) read(letter, new Lease(letter.received.keyHash(), new UUID(0, 0)));
  }

  private Inbound.Parked read(ModelMessage row, Lease lease) {
    UUID origin = row.received.originHash();
    UUID stepsHash =
        store
            .stepsOf(row)
            .map(step -> step.inboxHash)
            .min(Comparator.comparing(hash -> !hash.equals(row.inboxHash)))
            .orElse(null);

    Inbound.History history =
        new Inbound.History(
            row.attempts,
            Duration.ofMinutes(row.waitingSince == null ? 0 : store.now - row.waitingSince),
            row.watched,
            row.strikes,
            row.inboxHash,
            stepsHash != null ? stepsHash : row.effectsHash,
            stepsHash != null);
    RawMessage message = row.received.message();
    if (row.reprocessOf != null) {
      RangeOrder order = store.replays.get(row.redriveId).order;
      return new Inbound.Reprocessed(
          lease,
          row.id,
          message,
          origin,
          history,
          row.redriveId,
          row.reprocessOf,
          Duration.ofMinutes(order.sinceMinute()).toMillis(),
          false,
          order.publishes(),
          true);
    } else if (row.redriveId == 0 && !row.dead) {
      return new Inbound.Retried(lease, row.id, message, origin, history);
    }
    boolean safe = !row.needsFix && Set.of(Risk.IN_DOUBT).containsAll(store.openRisks(row));
    return new Inbound.Redriven(
        lease,
        row.id,
        message,
        origin,
        history,
        row.redriveId,
        row.inboxHash,
        row.rivalHash,
        safe,
        row.attemptsBefore,
        false,
        Set.copyOf(row.acceptedRisks));
  }

  /** Whether it reads the topic, or nobody does and the message came from a repair. */
  boolean reads(ModelMessage row) {
    return instance.sources().contains(row.received.message().origin().source())
        || (row.risks.contains(Risk.IMPORTED) && !store.isRead(row));
  }

  private boolean mayRun(ModelMessage row) {
    ModelReplay replay = store.replays.get(row.redriveId);
    boolean forOtherVersion =
        replay != null
            && !instance.version().equals(replay.version)
            && store.isLive(replay.version);
    return reads(row) && !forOtherVersion;
  }

  private boolean holds(Lease lease) {
    ModelKey key = store.keys.get(lease.keyHash());
    return key != null && lease.token().equals(key.lease);
  }
}
