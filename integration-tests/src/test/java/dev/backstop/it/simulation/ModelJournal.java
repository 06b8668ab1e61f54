package dev.backstop.it.simulation;

import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Journal;
import dev.backstop.spi.Reservation;
import dev.backstop.spi.Result;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The model's reservations and at-most-once steps. */
record ModelJournal(ModelStore store) implements Journal {
  /** A row of the journal. */
  static final class Entry {
    final UUID inboxHash;
    final String name;
    final UUID nonce;
    final UUID originHash;
    long deadline;
    boolean happened;

    Entry(Intent intent, UUID originHash, long deadline) {
      this.inboxHash = intent.inboxHash();
      this.name = intent.step();
      this.nonce = intent.nonce();
      this.originHash = originHash;
      this.deadline = deadline;
    }
  }

  @Override
  public boolean reserve(Claim claim, UUID originHash) {
    boolean all = true;
    for (Claim each : claim.toReserve()) {
      all &= reserveOne(each, originHash);
    }
    return all;
  }

  boolean reserveOne(Claim claim, UUID originHash) {
    Digests digests = claim.digests();
    InboxRow row = store.inbox.get(claim.hash());
    if (row != null) {
      return row.against(digests) != Result.CONFLICT && claim.sharesCallsWithFinishedCopy();
    }
    Reservation held =
        store.reservations.computeIfAbsent(
            claim.hash(),
            hash -> new Reservation(originHash, digests.compared(), digests.content()));
    return held.allows(originHash, digests);
  }

  @Override
  public Step intend(Intent intent, UUID originHash, Duration deadline) {
    Entry entry =
        store.steps.stream()
            .filter(step -> originHash.equals(step.originHash) && step.name.equals(intent.step()))
            .findAny()
            .or(() -> find(intent))
            .orElse(null);
    if (entry == null) {
      entry = new Entry(intent, originHash, store.now + deadline.toMinutes());
      store.steps.add(entry);
    }
    return step(entry);
  }

  @Override
  public boolean record(Intent intent, byte[] result) {
    if (find(intent).isEmpty()) {
      store.steps.add(new Entry(intent, null, store.now));
    }
    Entry entry = find(intent).orElseThrow();
    boolean own = entry.nonce.equals(intent.nonce());
    entry.happened |= own;
    return own;
  }

  @Override
  public void clear(Intent intent) {
    open(intent).ifPresent(store.steps::remove);
  }

  @Override
  public void abandon(Intent intent) {
    open(intent).ifPresent(entry -> entry.deadline = Math.min(entry.deadline, store.now));
  }

  @Override
  public List<Step> steps(UUID inboxHash) {
    return store.steps.stream()
        .filter(entry -> entry.inboxHash.equals(inboxHash))
        .map(this::step)
        .toList();
  }

  private Optional<Entry> open(Intent intent) {
    return find(intent).filter(entry -> entry.nonce.equals(intent.nonce()) && !entry.happened);
  }

  private Optional<Entry> find(Intent intent) {
    return store.steps.stream()
        .filter(entry -> entry.inboxHash.equals(intent.inboxHash()))
        .filter(entry -> entry.name.equals(intent.step()))
        .findAny();
  }

  private Step step(Entry entry) {
    return new Step(
        entry.name,
        entry.nonce,
        entry.happened,
        null,
        "an instance",
        Duration.ofMinutes(entry.deadline - store.now));
  }
}
