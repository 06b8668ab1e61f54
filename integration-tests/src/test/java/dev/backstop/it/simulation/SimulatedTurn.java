package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.RetryPolicy;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.Blame;
import dev.backstop.internal.rules.CrashSuspects;
import dev.backstop.internal.rules.Ending;
import dev.backstop.internal.rules.FailedAttempt;
import dev.backstop.internal.rules.IdentityRules;
import dev.backstop.internal.rules.InBatches;
import dev.backstop.internal.rules.LiveOrder;
import dev.backstop.internal.rules.MessageRules;
import dev.backstop.internal.rules.Next;
import dev.backstop.internal.rules.ParkedOrder;
import dev.backstop.internal.rules.RedriveSafety;
import dev.backstop.internal.rules.RetryRules;
import dev.backstop.internal.rules.Turn;
import dev.backstop.spi.CallsMade;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Failure;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Result;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One message's turn. Like the runtime's runner, it does what {@link MessageRules} say. */
abstract class SimulatedTurn {
  static final RetryPolicy RETRY =
      RetryPolicy.exponential(Duration.ofMinutes(1), Duration.ofMinutes(4)).maxAttempts(3);

  static final MessageRules RULES = new MessageRules(Simulation.HASHES, Duration.ofMillis(1));
  private static final RetryRules RETRIES =
      new RetryRules(Simulation.HASHES, RETRY, Duration.ofMinutes(12));

  final SimulatedInstance instance;
  final Simulation world;
  final Sent sent;
  CallsMade calls = CallsMade.NONE;

  Admission admission = Admission.UNDECODED;
  InBatches inBatches = InBatches.NONE;
  boolean behindDeadLetter;
  int outagesBefore;
  boolean handlerSucceeded;
  boolean hasItsTurn;

  /** The turn of a message from the broker. */
  static final class Live extends SimulatedTurn implements LiveOrder.Member {
    final SimulatedBroker.Lent lent;

    Live(SimulatedInstance instance, SimulatedBroker.Lent lent) {
      super(instance, lent.sent);
      this.lent = lent;
    }

    @Override
    public Inbound.Live message() {
      return sent.live();
    }

    @Override
    public boolean abandoned() {
      return instance.stopping || lent.knownLost;
    }

    @Override
    boolean isZombie() {
      return lent.lost;
    }

    @Override
    void ended(Ending ending) {
      instance.ended(this, ending);
    }

    @Override
    void offerFollowers(Predicate<SimulatedTurn> goOn) {
      instance.offerFollowers(this, goOn);
    }

    @Override
    void followersCommitted(int followers) {
      instance.followersCommitted(this, followers);
    }
  }

  /** The turn of a message from the store. */
  static final class Parked extends SimulatedTurn implements ParkedOrder.Member {
    final Inbound.Parked message;
    ParkedOrder<Parked> order;

    Parked(SimulatedInstance instance, Inbound.Parked message) {
      super(instance, instance.world.broker.sent(message.message().origin()));
      this.message = message;
    }

    @Override
    public Inbound.Parked message() {
      return message;
    }

    @Override
    public boolean abandoned() {
      return instance.stopping;
    }

    @Override
    boolean isZombie() {
      return !world.guarantees.isLatest(message.lease());
    }

    @Override
    void ended(Ending ending) {
      order.ended(this, ending);
      instance.next(order);
    }

    @Override
    void offerFollowers(Predicate<SimulatedTurn> goOn) {
      order.offerFollowers(goOn);
    }

    @Override
    void followersCommitted(int followers) {
      order.followersCommitted(followers);
    }
  }

  SimulatedTurn(SimulatedInstance instance, Sent sent) {
    this.instance = instance;
    this.world = instance.world;
    this.sent = sent;
  }

  public abstract Inbound message();

  public abstract boolean abandoned();

  /** Whether the message is someone else's by now, which this instance cannot know. */
  abstract boolean isZombie();

  abstract void ended(Ending ending);

  abstract void offerFollowers(Predicate<SimulatedTurn> goOn);

  abstract void followersCommitted(int followers);

  public Admission admission() {
    return admission;
  }

  boolean isReprocessed() {
    return message() instanceof Inbound.Reprocessed;
  }

  void decode(List<UUID> hashesToLookUp) {
    admission =
        sent.decode(
            message() instanceof Inbound.Reprocessed again ? again.asFirstDelivered() : message(),
            instance.newVersion);
    if (admission instanceof Admission.Ready ready && !isReprocessed()) {
      IdentityRules.addHashesToLookUp(message(), ready.claim(), hashesToLookUp);
    }
  }

  void lookedUp(ConsumerStore.Lookup stored) {
    if (admission instanceof Admission.Ready ready && !isReprocessed()) {
      admission = IdentityRules.admit(message(), ready, stored);
    }
  }

  void start(boolean behindDeadLetter) {
    this.behindDeadLetter = behindDeadLetter;
    carryOut(firstStep());
  }

  Next firstStep() {
    return RULES.start(turn(), ageMillis());
  }

  /** Every timestamp is 0, so the time that the rules are given is the message's age. */
  private long ageMillis() {
    return sent.flaw() == Sent.Flaw.PERISHABLE
            && instance.newVersion
            && world.now >= sent.minute() + 2
        ? 1_000
        : 0;
  }

  /** Its handler has ended without success. */
  void failed(SimulatedFailure failure) {
    if (failure.kind == FailureKind.CONFLICT) {
      carryOut(RULES.conflicted(calls));
    } else if (failure.kind == null) {
      commit(this::deferral, false);
    } else {
      blame(failure.kind, failure.dependencyAway);
    }
  }

  private Outcome deferral() {
    long left =
        Duration.ofMinutes(
                Math.max(0, sent.minute() + SimulatedHandler.DEFERRAL_MINUTES - world.now))
            .toMillis();
    return ((Next.Commit) RULES.deferred(turn(), calls, instance.store.nowMillis() + left))
        .outcome();
  }

  void abandon() {
    carryOut(RULES.abandoned(turn(), calls));
  }

  /** Whether the replay rule must be asked first, which no batch does. */
  boolean needsReplayRule() {
    return message() instanceof Inbound.Redriven && objection().isPresent();
  }

  private void blame(FailureKind kind, boolean dependencyAway) {
    boolean outage = Blame.showsOutage(kind, dependencyAway);
    Failure failure =
        new Failure(outage ? FailureKind.TRANSIENT : kind, "cause", "it failed", "", "");
    FailedAttempt attempt =
        new FailedAttempt(
            failure, outage ? Blame.OUTAGE : Blame.of(kind, false), Duration.ofMinutes(1), calls);
    carryOut(RULES.failed(turn(), attempt, instance.stopping));
  }

  void carryOut(Next next) {
    if (next instanceof Next.Run) {
      if (instance.batcher == null || !instance.batcher.takes(this)) {
        instance.later(this::runBesideOthers);
      }
    } else if (next instanceof Next.RunAsSuspect) {
      instance.later(this::runAsSuspect);
    } else if (next instanceof Next.RunAlone) {
      instance.later(this::runAlone);
    } else if (next instanceof Next.Classify classify) {
      failed(
          classify.failure() instanceof SimulatedFailure inBatch
              ? inBatch
              : new SimulatedFailure(FailureKind.UNDECODABLE, false));
    } else if (next instanceof Next.Commit commit) {
      commit(commit::outcome, false);
    } else if (next instanceof Next.RecordFailure failure) {
      commit(() -> outcomeOf(failure.attempt()), false);
    } else if (next instanceof Next.End end) {
      if (equals(instance.suspect)) {
        instance.suspect = null;
        instance.alone = null;
      }
      ended(end.ending());
    }
  }

  void runBesideOthers() {
    if (instance.alone == null) {
      markAndRun();
    } else {
      instance.later(this::runBesideOthers);
    }
  }

  private void runAsSuspect() {
    if (instance.suspect == null) {
      instance.suspect = this;
      runBesideOthers();
    } else {
      instance.later(this::runAsSuspect);
    }
  }

  private void runAlone() {
    if (instance.suspect != null || instance.handlersRunning > 0) {
      instance.later(this::runAlone);
      return;
    }
    instance.suspect = this;
    instance.alone = this;
    markAndRun();
  }

  private void markAndRun() {
    if (abandoned()) {
      abandon();
      return;
    }
    instance.handlersRunning++;
    if (!CrashSuspects.isWatched(message())) {
      run();
      return;
    }
    Runnable giveUp =
        () -> {
          instance.handlersRunning--;
          carryOut(new Next.End(Ending.ABANDONED));
        };
    instance.call(
        this::markStarted,
        marked -> {
          if (marked) {
            run();
          } else {
            giveUp.run();
          }
        },
        giveUp);
  }

  private boolean markStarted() {
    Inbound.Parked parked = (Inbound.Parked) message();
    world.guarantees.marked(sent, parked.lease(), equals(instance.alone));
    return instance.store.leases().markStarted(parked);
  }

  private void run() {
    hasItsTurn = true;
    outagesBefore = instance.outages;
    if (admission instanceof Admission.Undecoded) {
      instance.admit(
          List.of(this), List.of(), heldKeys -> handleIf(RULES.admitted(turn(), ageMillis())));
    } else {
      handleIf(RULES.admitted(turn(), ageMillis()));
    }
  }

  private void handleIf(Next next) {
    Next checked =
        next instanceof Next.Run
            ? RedriveSafety.skipIfObjected(message(), this::objection)
                .<Next>map(Next.Commit::new)
                .orElse(next)
            : next;
    if (checked instanceof Next.Run) {
      world.guarantees.handlerStarts(this);
      world.replays.handlerStarts(this);
      new SimulatedHandler(
              this,
              failure -> {
                instance.handlersRunning--;
                if (failure == null) {
                  commit(() -> RULES.succeeded(turn(), List.of(), false), true);
                } else {
                  failed(failure);
                }
              })
          .start();
    } else {
      instance.handlersRunning--;
      carryOut(checked);
    }
  }

  private Optional<String> objection() {
    return Optional.of("no").filter(unused -> sent.flaw() == Sent.Flaw.BUG_WITH_OBJECTION);
  }

  private Outcome outcomeOf(FailedAttempt attempt) {
    boolean storeWasDown = instance.outages > outagesBefore;
    String objection = admission instanceof Admission.Identified ? objection().orElse(null) : null;
    Outcome.Failed outcome =
        RETRIES.outcome(turn(), attempt, storeWasDown, objection, world.random);
    world.guarantees.decided(outcome);
    return outcome instanceof Outcome.Retry retry
        ? retry.withDelay(Duration.ofMinutes((retry.after().toMillis() + 59_999) / 60_000))
        : outcome;
  }

  /** Decides the outcome again before each try, as the runtime does. */
  private void commit(Supplier<Outcome> decide, boolean withHandlersWrites) {
    instance.insist(
        () -> {
          Outcome outcome = decide.get();
          Result result = instance.commit(outcome);
          if (result == Result.RECORDED) {
            recorded(outcome, withHandlersWrites);
          }
          return RULES.committed(outcome, result, calls);
        },
        this::carryOut);
  }

  /** The store has made an outcome of this turn durable. */
  void recorded(Outcome outcome, boolean withHandlersWrites) {
    world.guarantees.recorded(this, outcome, withHandlersWrites && !isReprocessed());
    world.replays.recorded(this, outcome, withHandlersWrites);
  }

  Turn turn() {
    return new Turn(message(), admission, behindDeadLetter, inBatches);
  }
}
