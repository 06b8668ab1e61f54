package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Lease;
import dev.backstop.spi.Leases;
import dev.backstop.spi.Outcome;
import dev.backstop.triage.Risk;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Knows what really happened, and throws {@link Violation} when that breaks a guarantee. It trusts
 * nothing that the rules say of a message.
 */
final class Guarantees {
  private static final int MOST_DEATHS = 4;

  private final SimulatedBroker broker;
  private final boolean alwaysBlocking;
  private final Set<Sent> acknowledgedOnly = new LinkedHashSet<>();
  private final Set<String> appliedPayloads = new HashSet<>();
  private final Set<String> discardedPayloads = new HashSet<>();
  private final Set<String> unappliedPayloads = new HashSet<>();
  private final Set<String> chargedPayloads = new HashSet<>();
  private final Map<String, Integer> unapprovedRunsOfId = new HashMap<>();
  private final Map<String, Long> lastApplied = new HashMap<>();
  private final Map<String, Long> lastCharged = new HashMap<>();
  private final Map<Origin, Integer> deaths = new HashMap<>();
  private final Map<Origin, Set<Lease>> markedRuns = new HashMap<>();
  private final Set<Origin> ranAlone = new HashSet<>();
  private final Map<UUID, Lease> latestLease = new HashMap<>();
  private final Set<Lease> replayingLeases = new HashSet<>();
  private final Set<String> approvals = new HashSet<>();
  private final Set<Origin> everDead = new HashSet<>();
  private final Set<String> lostPayloads = new HashSet<>();
  private List<SharedStore.Row> rows = List.of();
  private List<SharedStore.Row> lastStored = List.of();
  private boolean hasNewAcknowledgement;

  /** A broken guarantee. */
  static final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    Violation(String message) {
      super(message);
    }
  }

  Guarantees(SimulatedBroker broker, boolean alwaysBlocking) {
    this.broker = broker;
    this.alwaysBlocking = alwaysBlocking;
  }

  /** Checks, after a step, what must hold of the store at all times. */
  void check(List<SharedStore.Row> stored) {
    if (!stored.equals(lastStored)) {
      lastStored = stored;
      rows = stored.stream().filter(row -> !row.reprocessed()).toList();
      checkRows();
    } else if (!hasNewAcknowledgement) {
      return;
    }
    hasNewAcknowledgement = false;
    acknowledgedOnly.removeIf(this::isOver);
    Set<String> payloads = new HashSet<>();
    rows.forEach(row -> payloads.add(broker.sent(row.origin()).payload()));
    for (Sent sent : acknowledgedOnly) {
      require(
          payloads.contains(sent.payload()),
          "G1: %s was acknowledged, but is neither done nor stored",
          sent);
    }
  }

  private void checkRows() {
    for (SharedStore.Row row : rows) {
      Sent sent = broker.sent(row.origin());
      if (row.dead()) {
        everDead.add(row.origin());
      }
      require(
          row.kind() != FailureKind.CRASH
              || sent.flaw() == Sent.Flaw.KILLER
              || (ranAlone.contains(row.origin()) && markedRuns(row) >= 3),
          "G7: %s is blamed for a crash without three runs, one of them alone",
          sent);
      require(
          row.strikes() == 0 || row.strikes() <= markedRuns(row),
          "G7: %s is a suspect without having started",
          sent);
    }
  }

  /** Checks an idle moment: whatever waits in the store, the broker has been relieved of it. */
  void checkIdle() {
    for (SimulatedBroker.Partition partition : broker.partitions) {
      SimulatedInstance owner = partition.owner;
      require(
          owner == null
              || owner.paused
              || owner.stopping
              || owner.intakeHeld
              || partition.finished(),
          "G4: %s/%s is held up, though its instance has nothing to do",
          partition.topic,
          partition.number);
    }
  }

  /** The first message that is neither applied, discarded, expired nor ignored. */
  Optional<Sent> firstUnfinished() {
    return broker.all().stream().filter(sent -> !isOver(sent)).findFirst();
  }

  void acknowledged(Sent sent) {
    acknowledgedOnly.add(sent);
    hasNewAcknowledgement = true;
  }

  /** A failover has lost whatever was committed of it, so it is outside G1, G3 and G7. */
  void lost(Sent sent) {
    lostPayloads.add(sent.payload());
  }

  void leased(Leases.LeasedKey key, boolean mayReplayOvertaken) {
    latestLease.put(key.lease().keyHash(), key.lease());
    if (mayReplayOvertaken) {
      replayingLeases.add(key.lease());
    }
  }

  boolean isLatest(Lease lease) {
    return lease.equals(latestLease.get(lease.keyHash()));
  }

  void marked(Sent sent, Lease lease, boolean alone) {
    markedRuns.computeIfAbsent(sent.origin(), origin -> new HashSet<>()).add(lease);
    if (alone) {
      ranAlone.add(sent.origin());
    }
  }

  private int markedRuns(SharedStore.Row row) {
    return markedRuns.getOrDefault(row.origin(), Set.of()).size();
  }

  void approved(Sent sent, Risk risk) {
    approvals.add(sent.origin() + " " + risk);
    approvals.add(sent.payload() + " " + risk);
  }

  boolean wasDiscarded(Sent sent) {
    return discardedPayloads.contains(sent.payload());
  }

  void discarded(Sent sent) {
    discardedPayloads.add(sent.payload());
  }

  boolean isAcceptedConflict(Sent sent) {
    return approvals.contains(sent.payload() + " " + Risk.CONFLICT);
  }

  boolean wasApplied(Sent sent) {
    return appliedPayloads.contains(sent.payload());
  }

  boolean wasCharged(Sent sent) {
    return chargedPayloads.contains(sent.payload());
  }

  void handlerStarts(SimulatedTurn turn) {
    Sent sent = turn.sent;
    require(
        turn.instance.registration.sources().contains(sent.origin().source())
            || isApproved(sent, Risk.IMPORTED),
        "%s runs %s, from a topic that it does not read",
        turn.instance,
        sent);
    if (turn.message() instanceof Inbound.Redriven && !turn.isZombie()) {
      require(
          sent.flaw() != Sent.Flaw.BUG_WITH_OBJECTION || isApproved(sent, Risk.RULE),
          "G10: %s is redriven against the replay rule",
          sent);
    }
  }

  void kills(SimulatedTurn turn) {
    if (!turn.isZombie()
        && !(turn.message() instanceof Inbound.Redriven)
        && !turn.isReprocessed()
        && !lostPayloads.contains(turn.sent.payload())) {
      int count = deaths.merge(turn.sent.origin(), 1, Integer::sum);
      require(count <= MOST_DEATHS, "G7: %s has killed its JVM %s times", turn.sent, count);
    }
  }

  void charged(SimulatedTurn turn) {
    Sent sent = turn.sent;
    require(chargedPayloads.add(sent.payload()), "G9: %s is charged again", sent);
    if (!turn.isZombie() && turn.message() instanceof Inbound.Parked) {
      require(
          !(turn.message() instanceof Inbound.Redriven)
              || lastCharged.getOrDefault(sent.key(), -1L) < sent.offset()
              || mayPass(turn),
          "G10: %s is redriven and charged after a later message of its key was",
          sent);
      lastCharged.merge(sent.key(), turn.instance.world.broker.original(sent).offset(), Math::max);
    }
  }

  /** The rules have decided what follows a failure. */
  void decided(Outcome.Failed outcome) {
    Inbound message = outcome.message();
    Sent sent = broker.sent(message.message().origin());
    FailureKind kind = outcome.failure().kind();
    if (outcome.attempts() == message.history().attempts()) {
      return;
    }
    require(
        (kind != FailureKind.TRANSIENT && kind != FailureKind.UNEXPECTED)
            || (kind == FailureKind.TRANSIENT && sent.flaw() == Sent.Flaw.FLAKY),
        "G6: %s spends an attempt on an outage",
        sent);
    if (outcome instanceof Outcome.Retry retry) {
      int spent =
          retry.attempts()
              - (message instanceof Inbound.Redriven again ? again.attemptsBefore() : 0);
      Duration step = SimulatedTurn.RETRY.initialDelay().multipliedBy(1L << (spent - 1));
      require(spent < SimulatedTurn.RETRY.maxAttempts(), "G5: %s gets too many attempts", sent);
      require(retry.after().compareTo(step.dividedBy(2)) >= 0, "G5: %s returns too soon", sent);
    }
  }

  /** The store has made an outcome durable. */
  void recorded(SimulatedTurn turn, Outcome outcome, boolean withHandlersWrites) {
    boolean checksLease = !(outcome instanceof Outcome.Done done) || done.fenced() != null;
    require(
        !(checksLease && turn.message() instanceof Inbound.Parked && turn.isZombie()),
        "G8: %s changes %s under a lease that it has lost",
        turn.instance,
        turn.sent);
    if (outcome instanceof Outcome.Retry) {
      // G7 counts deaths in a row. A message that has run without one kills only some of the time.
      deaths.remove(turn.sent.origin());
    }
    if (withHandlersWrites) {
      applied(turn);
    } else if (outcome instanceof Outcome.Done done && done.finish() != Outcome.Finish.DONE) {
      Sent.Flaw excuse =
          done.finish() == Outcome.Finish.EXPIRED ? Sent.Flaw.PERISHABLE : Sent.Flaw.FOREIGN;
      require(turn.sent.flaw() == excuse, "G1: %s is %s without cause", turn.sent, done.finish());
      unappliedPayloads.add(turn.sent.payload());
    }
  }

  private void applied(SimulatedTurn turn) {
    Sent sent = turn.sent;
    require(turn.handlerSucceeded, "G2: %s is applied though its handler failed", sent);
    require(
        !sent.charges() || wasCharged(sent),
        "only found settles: %s is applied, and was never charged",
        sent);
    require(appliedPayloads.add(sent.payload()), "G2: %s is applied again", sent);
    require(
        !unappliedPayloads.contains(sent.payload()), "G2: %s is applied after it expired", sent);
    require(
        isAcceptedConflict(sent) || unapprovedRunsOfId.merge(sent.id(), 1, Integer::sum) == 1,
        "G2: %s is a second payload under its idempotency key",
        sent);
    // The stated limit: an instance decoded what its successor could not.
    boolean pastItsDeadLetter =
        (sent.flaw() == Sent.Flaw.NEW_FORMAT || everDead.contains(sent.origin()))
            && !(turn.message() instanceof Inbound.Redriven);
    require(
        lastApplied.getOrDefault(sent.key(), -1L) < sent.offset()
            || mayPass(turn)
            || pastItsDeadLetter,
        "G3: %s is applied after a later message of its key",
        sent);
    lastApplied.merge(sent.key(), sent.offset(), Math::max);
    for (Sent earlier : broker.all()) {
      if (earlier.key().equals(sent.key())
          && earlier.offset() < sent.offset()
          && !isOver(earlier)
          && !lostPayloads.contains(earlier.payload())) {
        require(
            !alwaysBlocking && hasDied(earlier),
            "G3: %s is applied while %s still waits",
            sent,
            earlier);
      }
    }
  }

  private boolean mayPass(SimulatedTurn turn) {
    if (lostPayloads.contains(turn.sent.payload())) {
      return true;
    }
    return turn.message() instanceof Inbound.Redriven redriven
        && (isApproved(turn.sent, Risk.OVERTAKEN) || replayingLeases.contains(redriven.lease()));
  }

  private boolean isApproved(Sent sent, Risk risk) {
    return approvals.contains(sent.origin() + " " + risk);
  }

  boolean isOver(Sent sent) {
    return appliedPayloads.contains(sent.payload())
        || discardedPayloads.contains(sent.payload())
        || unappliedPayloads.contains(sent.payload());
  }

  /** Whether it or a copy of it is stored, and is or was a dead letter. */
  private boolean hasDied(Sent sent) {
    return rows.stream()
        .anyMatch(
            row ->
                broker.sent(row.origin()).payload().equals(sent.payload())
                    && everDead.contains(row.origin()));
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  static void require(boolean holds, String otherwise, Object... values) {
    if (!holds) {
      throw new Violation(String.format(otherwise, values));
    }
  }
}
