package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.it.simulation.ModelStore.ModelKey;
import dev.backstop.it.simulation.ModelStore.ModelMessage;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Standing;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What the model makes of an outcome. */
record ModelCommit(ModelStore store, String version) {
  private static final Set<FailureKind> NEED_A_FIX =
      Set.of(
          FailureKind.UNEXPECTED,
          FailureKind.PERMANENT,
          FailureKind.UNDECODABLE,
          FailureKind.CRASH);

  Result commit(Outcome outcome) {
    if (outcome instanceof Outcome.Released released) {
      return release(released);
    }
    Inbound message = messageOf(outcome);
    if (message instanceof Inbound.Parked parked && !holds(parked.lease())) {
      return Result.LEASE_LOST;
    }
    Result result = Result.RECORDED;
    if (outcome instanceof Outcome.Done done) {
      result = done(done);
    } else if (outcome instanceof Outcome.Held held) {
      hold(held);
    } else if (outcome instanceof Outcome.Deferred deferred) {
      defer(deferred);
    } else if (outcome instanceof Outcome.Retry retry) {
      retry(retry);
    } else if (outcome instanceof Outcome.Dead dead) {
      result = deadLetter(dead);
    } else if (outcome instanceof Outcome.Skipped skipped) {
      skip(skipped);
    } else if (outcome instanceof Outcome.Dropped dropped) {
      result = drop(dropped);
    } else if (outcome instanceof Outcome.PassedOver passed) {
      result = passed.finalClaim() == null ? result : claim(message, passed.finalClaim(), false);
      noteResult(passed.message(), ModelReplay.ItemState.SKIPPED);
      deleteIfStillParked(passed.message());
    }
    if (message != null) {
      store.refresh(message.keyHash());
    }
    return result;
  }

  List<Result> commitAll(List<Outcome.Done> outcomes) {
    List<Result> results = outcomes.stream().map(this::foresee).toList();
    if (results.stream().allMatch(Result.RECORDED::equals)) {
      outcomes.forEach(this::commit);
    }
    return results;
  }

  private Result foresee(Outcome.Done done) {
    Claim claim = done.claim();
    if (done.fenced() != null && !holds(done.fenced().lease())) {
      return Result.LEASE_LOST;
    } else if (owns(done.fenced(), claim)) {
      return store.inbox.get(claim.hash()).dead() ? Result.RECORDED : Result.DUPLICATE;
    }
    return claim.hashes().stream().anyMatch(store.inbox::containsKey)
        ? claim.lostTo(store.inbox)
        : Result.RECORDED;
  }

  private Result drop(Outcome.Dropped dropped) {
    Result result = claim(dropped.message(), dropped.claim(), false);
    if (result == Result.RECORDED) {
      noteResult(dropped.message(), ModelReplay.ItemState.FAILED);
    }
    if (result != Result.CONFLICT) {
      deleteIfStillParked(dropped.message());
    }
    return result;
  }

  /** Only the first result of an item counts. The operator's redrives keep none. */
  private void noteResult(Inbound message, ModelReplay.ItemState state) {
    ModelReplay replay = store.replays.get(redriveId(message));
    if (replay != null) {
      replay.results.putIfAbsent(((Inbound.Parked) message).id(), state);
    }
  }

  private void defer(Outcome.Deferred deferred) {
    boolean anothersByNow = deferred.message() instanceof Inbound.Live live && !park(live);
    ModelMessage row = store.messages.get(deferred.message().originHash());
    if (anothersByNow || row == null) {
      return;
    }
    if (!row.dead) {
      row.dueAt = Duration.ofMillis(deferred.untilMillis()).toMinutes();
      row.deferredUntil = row.dueAt;
      row.inboxHash = row.inboxHash == null ? deferred.inboxHash() : row.inboxHash;
      row.waitingSince = null;
      row.strikes = row.strikes > 1 ? row.strikes : 0;
      noteRun(row, row.hasDied ? row.kind : null, deferred.calls());
    }
    overtakeByCalls(row, deferred.message(), deferred.calls());
  }

  private Result done(Outcome.Done done) {
    Inbound.Parked fenced = done.fenced();
    Result result = claimAndRevive(done);
    if (result == Result.RECORDED && done.finish() != Outcome.Finish.DONE) {
      ModelStore.Finish finish =
          new ModelStore.Finish(Standing.valueOf(done.finish().name()), store.now);
      done.claim().hashes().forEach(hash -> store.finishes.put(hash, finish));
    }
    if (result == Result.CONFLICT || fenced == null) {
      return result;
    }
    deleteIfStillParked(fenced);
    if (result == Result.RECORDED && done.finish() == Outcome.Finish.DONE) {
      store.keys.get(fenced.keyHash()).messages.stream()
          .filter(earlier -> earlier.id < fenced.id() && earlier.hasDied)
          .filter(earlier -> earlier.cameBefore(fenced))
          .forEach(earlier -> earlier.overtaken = true);
    }
    return result;
  }

  private Result claimAndRevive(Outcome.Done done) {
    Result result = claim(done.fenced(), done.claim(), false);
    return result != Result.CONFLICT
            && done.fenced() instanceof Inbound.Redriven redriven
            && !store.revive(redriven.ownRow(), Standing.DONE)
            && redriven.ownRow().equals(done.claim().hash())
        ? Result.DUPLICATE
        : result;
  }

  private void hold(Outcome.Held held) {
    for (Inbound.Live live : held.messages()) {
      if (park(live)) {
        store.messages.get(live.originHash()).inboxHash = held.inboxHashes().get(live.originHash());
      }
    }
    held.watched().stream()
        .map(store.messages::get)
        .filter(row -> !row.dead)
        .forEach(row -> row.watched = true);
  }

  private void retry(Outcome.Retry retry) {
    boolean anothersByNow = retry.message() instanceof Inbound.Live live && !park(live);
    ModelMessage row = store.messages.get(retry.message().originHash());
    if (anothersByNow || row == null) {
      return;
    }
    if (!row.dead) {
      row.dueAt = store.now + retry.after().toMinutes();
      row.inboxHash = row.inboxHash == null ? retry.inboxHash() : row.inboxHash;
      if (retry.attempts() > row.attempts) {
        noteVersion(row, retry.failure().kind());
        row.waitingSince = null;
      } else if (row.waitingSince == null) {
        row.waitingSince = store.now;
      }
      row.attempts = Math.max(row.attempts, retry.attempts());
      row.strikes = row.strikes > 1 ? row.strikes : 0;
      noteRun(row, retry.failure().kind(), retry.calls());
    }
    overtakeByCalls(row, retry.message(), retry.calls());
  }

  private Result deadLetter(Outcome.Dead dead) {
    Inbound message = dead.message();
    ModelMessage before = store.messages.get(message.originHash());
    if (before != null
        && (before.dead || (before.redriveId != 0 && before.redriveId != redriveId(message)))) {
      return Result.DUPLICATE_OF_DEAD;
    }
    Result result = claimForDeadLetter(dead);
    if (result != Result.RECORDED) {
      if (result != Result.CONFLICT && message instanceof Inbound.Parked parked) {
        deleteIfStillParked(parked);
      }
      return result;
    }
    if (message instanceof Inbound.Live live) {
      park(live);
    }
    ModelMessage row = store.messages.get(message.originHash());
    if (row == null) {
      return result;
    }
    boolean conflict = dead.failure().kind() == FailureKind.CONFLICT;
    row.dead = true;
    row.hasDied = true;
    row.strikes = dead.failure().kind() == FailureKind.CRASH ? row.strikes : 0;
    row.failedAt = store.now;
    noteVersion(row, dead.failure().kind());
    noteResult(message, ModelReplay.ItemState.FAILED);
    row.inboxHash = dead.claim().hash();
    row.rivalHash = row.rivalHash == null ? dead.claim().rivalHash() : row.rivalHash;
    row.attempts = dead.attempts();
    row.attemptsBefore = dead.attempts();
    row.needsFix = NEED_A_FIX.contains(dead.failure().kind());
    row.waitingSince = null;
    row.struckLease = null;
    row.redriveId = 0;
    noteRun(row, dead.failure().kind(), dead.calls());
    if (conflict) {
      row.risks.add(Risk.CONFLICT);
      row.effectsHash = dead.calls().any() || !row.calls.isEmpty() ? row.effectsHash : null;
    }
    noteObjection(row, dead.objection());
    overtakeByCalls(row, message, dead.calls());
    return result;
  }

  private Result claimForDeadLetter(Outcome.Dead dead) {
    Claim claim = dead.claim();
    Optional<InboxRow> settled =
        dead.unlessSettled().stream().map(store.inbox::get).filter(Objects::nonNull).findFirst();
    if (settled.isPresent()) {
      return settled.get().asTwin();
    }
    if (!owns(dead.message(), claim)
        && !claim.digests().equals(Digests.NONE)
        && !new ModelJournal(store).reserveOne(claim, dead.message().originHash())) {
      return Result.CONFLICT;
    }
    return claim(dead.message(), claim, true);
  }

  private void skip(Outcome.Skipped skipped) {
    ModelMessage row = store.messages.get(skipped.message().originHash());
    if (row != null && row.redriveId == skipped.message().redriveId()) {
      row.redrives--;
      row.dead = true;
      row.redriveId = 0;
      row.attemptsBefore = row.attempts;
      row.waitingSince = null;
      row.startedLease = null;
      noteObjection(row, skipped.objection());
    }
  }

  private Result release(Outcome.Released released) {
    if (!holds(released.lease())) {
      return Result.LEASE_LOST;
    }
    ModelKey key = store.keys.get(released.lease().keyHash());
    List.copyOf(key.messages).stream()
        .filter(row -> released.settledIds().contains(row.id) && !row.dead && row.redriveId == 0)
        .forEach(store::delete);
    key.lease = null;
    store.refresh(released.lease().keyHash());
    return Result.RECORDED;
  }

  private Result claim(Inbound message, Claim claim, boolean dead) {
    if (owns(message, claim)) {
      return Result.RECORDED;
    }
    if (claim.hashes().stream().anyMatch(store.inbox::containsKey)) {
      return claim.lostTo(store.inbox);
    }
    Digests digests = claim.digests();
    store.addToInbox(claim.hash(), new InboxRow(digests.compared(), digests.content(), dead));
    if (claim.secondHash() != null) {
      store.addToInbox(claim.secondHash(), new InboxRow(0, 0, false));
    }
    return Result.RECORDED;
  }

  /** False if the message was stored already. */
  private boolean park(Inbound.Live live) {
    if (store.messages.containsKey(live.originHash())) {
      return false;
    }
    store.park(live);
    return true;
  }

  private void overtakeByCalls(ModelMessage row, Inbound message, CallsMade calls) {
    if (calls.any() && message instanceof Inbound.Parked) {
      store.overtakeByCalls(row);
    }
  }

  private void deleteIfStillParked(Inbound.Parked parked) {
    ModelMessage row = store.messages.get(parked.originHash());
    if (row != null && row.id == parked.id() && !row.dead && row.redriveId == redriveId(parked)) {
      noteResult(parked, ModelReplay.ItemState.PROCESSED);
      store.delete(row);
    }
  }

  private boolean holds(Lease lease) {
    ModelKey key = store.keys.get(lease.keyHash());
    return key != null && lease.token().equals(key.lease);
  }

  private void noteVersion(ModelMessage row, FailureKind kind) {
    if (kind != FailureKind.TRANSIENT) {
      row.failedVersions.add(version);
    }
  }

  private static void noteRun(ModelMessage row, FailureKind kind, CallsMade calls) {
    row.kind = kind;
    row.watched = false;
    row.startedLease = null;
    row.effectsHash = row.effectsHash == null ? calls.effectsHash() : row.effectsHash;
    row.calls.addAll(calls.succeeded());
  }

  private static void noteObjection(ModelMessage row, String objection) {
    if (objection != null) {
      row.risks.add(Risk.RULE);
    }
  }

  private static boolean owns(Inbound message, Claim claim) {
    return message instanceof Inbound.Redriven redriven && redriven.ownRow().equals(claim.hash());
  }

  private static long redriveId(Inbound message) {
    if (message instanceof Inbound.Reprocessed reprocessed) {
      return reprocessed.reprocessId();
    }
    return message instanceof Inbound.Redriven redriven ? redriven.redriveId() : 0;
  }

  private static Inbound messageOf(Outcome outcome) {
    if (outcome instanceof Outcome.Done done) {
      return done.fenced();
    } else if (outcome instanceof Outcome.Held held) {
      return held.messages().get(0);
    } else if (outcome instanceof Outcome.Deferred deferred) {
      return deferred.message();
    } else if (outcome instanceof Outcome.PassedOver passed) {
      return passed.message();
    }
    return outcome instanceof Outcome.Failed failed
        ? failed.message()
        : ((Outcome.Skipped) outcome).message();
  }
}
