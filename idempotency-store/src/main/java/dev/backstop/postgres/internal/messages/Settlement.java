package dev.backstop.postgres.internal.messages;

import static java.util.Objects.requireNonNull;

import dev.backstop.postgres.internal.database.Scope;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.journal.Reservations;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Digests;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.InboxRow;
import dev.backstop.spi.Labels;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides and records one group of outcomes inside a transaction: locks the key rows, checks the
 * leases, claims, and changes the stored messages. The caller runs the winners' writes and commits.
 */
public final class Settlement {
  private final Scope scope;
  private final Inbox inbox;
  private final Transaction locks;
  private final Transaction tx;
  private final List<Outcome> group;
  private final Result[] results;
  private final MessageChanges changes;

  private Settlement(
      Scope scope, Inbox inbox, Transaction locks, Transaction tx, List<Outcome> group) {
    this.locks = locks;
    this.scope = scope;
    this.inbox = inbox;
    this.tx = tx;
    this.group = group;
    this.results = new Result[group.size()];
    this.changes = new MessageChanges(scope, tx);
    Arrays.fill(results, Result.RECORDED);
  }

  public static List<Result> settle(Scope scope, Inbox inbox, Transaction tx, List<Outcome> group)
      throws SQLException {
    return settle(scope, inbox, tx, tx, group);
  }

  /** With the key rows locked by a transaction that is rolled back after {@code tx} has ended. */
  static List<Result> settle(
      Scope scope, Inbox inbox, Transaction locks, Transaction tx, List<Outcome> group)
      throws SQLException {
    return new Settlement(scope, inbox, locks, tx, group).settle();
  }

  private List<Result> settle() throws SQLException {
    KeyRows keys = lockKeys();
    checkLeases(keys);
    adoptEarlierDeadLetters();
    List<Integer> contenders = contenders();
    yieldToAcceptedCopies();
    yieldToReservations();
    claim(contenders());
    revive(contenders);
    renewRivals(contenders);
    markUnapplied(contenders);
    for (int i : contenders) {
      change(group.get(i), results[i], keys);
    }
    changes.apply();
    keys.refresh();
    return List.of(results);
  }

  /** The positions of the outcomes that have not lost yet. */
  private List<Integer> contenders() {
    List<Integer> contenders = new ArrayList<>(group.size());
    for (int i = 0; i < group.size(); i++) {
      if (results[i] == Result.RECORDED) {
        contenders.add(i);
      }
    }
    return contenders;
  }

  private KeyRows lockKeys() throws SQLException {
    List<UUID> hashes = new ArrayList<>();
    for (Outcome outcome : group) {
      Inbound message = messageOf(outcome);
      if (message != null) {
        hashes.add(message.keyHash());
      } else if (outcome instanceof Outcome.Released released) {
        hashes.add(released.lease().keyHash());
      }
    }
    return KeyRows.lock(scope, locks, hashes);
  }

  private void checkLeases(KeyRows keys) {
    for (int i = 0; i < group.size(); i++) {
      Lease lease = leaseOf(group.get(i));
      if (lease != null && !keys.holds(lease)) {
        results[i] = Result.LEASE_LOST;
      }
    }
  }

  /**
   * Two workers can know one message by different hashes, if only one of them could decode it. The
   * second must not claim a dead inbox row that no stored message would own.
   */
  private void adoptEarlierDeadLetters() throws SQLException {
    Map<Integer, Outcome.Dead> dying = deadLetters(dead -> true);
    Set<UUID> alreadyDead =
        changes.alreadyDead(dying.values().stream().map(Outcome.Dead::message).toList());
    dying.forEach(
        (i, dead) -> {
          if (alreadyDead.contains(dead.message().originHash())) {
            results[i] = Result.DUPLICATE_OF_DEAD;
          }
        });
  }

  /** A conflict whose copy has been accepted and has run is a duplicate. */
  private void yieldToAcceptedCopies() throws SQLException {
    Map<Integer, Outcome.Dead> conflicts = deadLetters(dead -> !dead.unlessSettled().isEmpty());
    if (conflicts.isEmpty()) {
      return;
    }
    List<UUID> hashes =
        conflicts.values().stream().flatMap(dead -> dead.unlessSettled().stream()).toList();
    Map<UUID, InboxRow> rows = inbox.lookUp(tx, hashes, List.of()).inbox();
    conflicts.forEach(
        (i, dead) ->
            dead.unlessSettled().stream()
                .map(rows::get)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(row -> results[i] = row.asTwin()));
  }

  /** A dead letter that took a reserved key would be given the other payload's recorded steps. */
  private void yieldToReservations() throws SQLException {
    Map<Integer, Outcome.Dead> keyed =
        deadLetters(dead -> needsNewRow(dead) && !dead.claim().digests().equals(Digests.NONE));
    Set<UUID> taken =
        Reservations.reserve(
            tx,
            scope.consumerId(),
            keyed.values().stream()
                .map(dead -> new Reservations.Request(dead.claim(), dead.message().originHash()))
                .toList());
    keyed.forEach(
        (i, dead) -> {
          if (taken.contains(dead.claim().hash())) {
            results[i] = Result.CONFLICT;
          }
        });
  }

  /** The dead letters that have not lost yet and meet the test, by position. */
  private Map<Integer, Outcome.Dead> deadLetters(Predicate<Outcome.Dead> test) {
    Map<Integer, Outcome.Dead> found = new HashMap<>();
    for (int i = 0; i < group.size(); i++) {
      if (results[i] == Result.RECORDED
          && group.get(i) instanceof Outcome.Dead dead
          && test.test(dead)) {
        found.put(i, dead);
      }
    }
    return found;
  }

  private void claim(List<Integer> contenders) throws SQLException {
    List<Outcome> claimants = new ArrayList<>();
    for (int i : contenders) {
      if (needsNewRow(group.get(i))) {
        claimants.add(group.get(i));
      }
    }
    Map<UUID, InboxRow> winners = inbox.claim(tx, claimants);
    if (winners.isEmpty()) {
      return;
    }
    for (int i : contenders) {
      Claim claim = group.get(i).finalClaim();
      if (claim != null && claim.hashes().stream().anyMatch(winners::containsKey)) {
        results[i] = claim.lostTo(winners);
      }
    }
  }

  /** The one way from dead to done: a redrive, under its lease. */
  private void revive(List<Integer> contenders) throws SQLException {
    Map<UUID, Integer> owners = new HashMap<>();
    for (int i : contenders) {
      UUID owned = ownedRow(group.get(i));
      if (owned != null && group.get(i) instanceof Outcome.Done && results[i] != Result.CONFLICT) {
        owners.put(owned, i);
      }
    }
    Set<UUID> revived = inbox.revive(tx, List.copyOf(owners.keySet()));
    owners.forEach(
        (owned, i) -> {
          if (!revived.contains(owned) && !needsNewRow(group.get(i))) {
            results[i] = Result.DUPLICATE;
          }
        });
  }

  /** A statement of its own, so that the claims of all other messages do not pay for it. */
  private void markUnapplied(List<Integer> contenders) throws SQLException {
    Map<Outcome.Finish, List<UUID>> hashes = new EnumMap<>(Outcome.Finish.class);
    for (int i : contenders) {
      if (results[i] == Result.RECORDED
          && group.get(i) instanceof Outcome.Done done
          && !isApplied(done)) {
        hashes
            .computeIfAbsent(done.finish(), finish -> new ArrayList<>())
            .addAll(done.claim().hashes());
      }
    }
    inbox.mark(tx, hashes);
  }

  private static boolean isApplied(Outcome outcome) {
    return outcome instanceof Outcome.Done done && done.finish() == Outcome.Finish.DONE;
  }

  /** A copy of a conflict is recognised only while its rival's row is there. */
  private void renewRivals(List<Integer> contenders) throws SQLException {
    List<Long> ids = new ArrayList<>();
    List<UUID> rivals = new ArrayList<>();
    for (int i : contenders) {
      if (group.get(i) instanceof Outcome.Done done
          && done.fenced() instanceof Inbound.Redriven redriven) {
        ids.add(redriven.id());
        UUID rival = done.claim().rivalHash();
        if (rival != null) {
          rivals.add(rival);
        }
      }
    }
    inbox.renewRivals(tx, ids, rivals);
  }

  private void change(Outcome outcome, Result result, KeyRows keys) {
    if (result == Result.CONFLICT) {
      return;
    }
    if (outcome instanceof Outcome.PassedOver passed) {
      changes.delete(passed.message(), passed.because()); // whether or not a copy had its claim
    } else if (result != Result.RECORDED || outcome instanceof Outcome.Done) {
      if (messageOf(outcome) instanceof Inbound.Parked parked) {
        changes.delete(parked, whySkipped(outcome, result));
        if (result == Result.RECORDED && isApplied(outcome)) {
          changes.overtake(parked);
          changes.keepEdit(parked, requireNonNull(outcome.finalClaim()).hash());
        }
      }
    } else if (outcome instanceof Outcome.Held held) {
      changes.hold(held);
    } else if (outcome instanceof Outcome.Deferred deferred) {
      changes.defer(deferred);
    } else if (outcome instanceof Outcome.Retry retry) {
      changes.retry(retry);
    } else if (outcome instanceof Outcome.Dead dead) {
      changes.deadLetter(dead);
    } else if (outcome instanceof Outcome.Skipped skipped) {
      changes.skip(skipped);
    } else if (outcome instanceof Outcome.Dropped dropped) {
      changes.drop(dropped);
    } else if (outcome instanceof Outcome.Released released) {
      changes.delete(released.settledIds());
      keys.release(released.lease());
    }
  }

  /**
   * Why a redrive is to count a message that is now gone as skipped; null if it counts as
   * processed.
   */
  private static @Nullable String whySkipped(Outcome outcome, Result result) {
    if (result == Result.RECORDED && outcome instanceof Outcome.Done done && !isApplied(done)) {
      return Labels.of(done.finish());
    }
    return result == Result.DUPLICATE_OF_DEAD ? "copy" : null;
  }

  private static boolean needsNewRow(Outcome outcome) {
    Claim claim = outcome.finalClaim();
    return claim != null && !claim.hash().equals(ownedRow(outcome));
  }

  private static @Nullable UUID ownedRow(Outcome outcome) {
    return messageOf(outcome) instanceof Inbound.Redriven redriven ? redriven.ownRow() : null;
  }

  private static @Nullable Lease leaseOf(Outcome outcome) {
    if (outcome instanceof Outcome.Released released) {
      return released.lease();
    }
    return messageOf(outcome) instanceof Inbound.Parked parked ? parked.lease() : null;
  }

  private static @Nullable Inbound messageOf(Outcome outcome) {
    if (outcome instanceof Outcome.Done done) {
      return done.fenced();
    } else if (outcome instanceof Outcome.Held held) {
      return held.messages().get(0);
    } else if (outcome instanceof Outcome.Deferred deferred) {
      return deferred.message();
    } else if (outcome instanceof Outcome.Failed failed) {
      return failed.message();
    } else if (outcome instanceof Outcome.PassedOver passed) {
      return passed.message();
    }
    return outcome instanceof Outcome.Skipped skipped ? skipped.message() : null;
  }
}
