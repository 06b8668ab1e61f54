package dev.backstop.benchmarks.chaos;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** New releases that run beside the old one and are rolled back, and releases that cannot start. */
final class DeployFaults {
  private final Broker broker;
  private final Fleet fleet;
  private final DeadLetterWatch deadLetters;
  private final ReplayWait replays;
  private final FaultLog log;

  private interface Stay {
    void await() throws Exception;
  }

  DeployFaults(
      Broker broker, Fleet fleet, DeadLetterWatch deadLetters, ReplayWait replays, FaultLog log) {
    this.broker = broker;
    this.fleet = fleet;
    this.deadLetters = deadLetters;
    this.replays = replays;
    this.log = log;
  }

  List<Track> tracks() {
    return List.of(
        new Track(
            List.of(Fault.DEPLOY_DISCARDING, Fault.DEPLOY_REPLAYING, Fault.DEPLOY_BLOCKING),
            Duration.ofSeconds(8),
            this::deploy),
        new Track(List.of(Fault.START_MISSPELT), Duration.ofSeconds(20), this::failToStart));
  }

  /**
   * The fix follows each brief deploy until it has done its job, so neither crowds the other out.
   */
  private void deploy(Fault fault, Random random, Span span) throws Exception {
    Duration stay = Track.seconds(random, 8, 16);
    deployAndRollBack(fault, () -> span.sleep(stay), random, span);
    // Drawn in any case, so that a seed gives the same brief deploys however the replays go.
    Random forTheFix = new Random(random.nextLong());
    if (!span.isOver() && replays.isDue(span)) {
      deployAndRollBack(Fault.DEPLOY_FIXED, () -> replays.await(span), forTheFix, span);
    }
  }

  private void deployAndRollBack(Fault fault, Stay stay, Random random, Span span)
      throws Exception {
    String signal = random.nextBoolean() ? "TERM" : "KILL";
    // Alone, the new release would be right to act on its settings. So one old member is spared.
    Optional<Member> spared = fleet.take(random.nextInt(Fleet.REGULARS), span);
    if (spared.isEmpty()) {
      return;
    }
    Member canary = fleet.canary();
    try {
      start(canary, fault, span);
      stay.await();
      log.injected(Fault.ROLLBACK, List.of(broker), canary + ", SIG" + signal);
      canary.end(signal);
    } finally {
      fleet.giveBack(spared.get());
    }
  }

  private void failToStart(Fault fault, Random random, Span span) throws Exception {
    // With nothing stored, the ordering is free to change.
    Await.until("a dead letter", () -> deadLetters.sawAny() || span.isOver());
    if (!span.isOver()) {
      Member member = fleet.nonStarter();
      start(member, fault, span);
      if (member.hasStarted()) {
        member.expectRefusal();
      }
      member.end("TERM");
    }
  }

  /** Counted at once: a start that an outage or the end of the run cuts short can do harm too. */
  private void start(Member member, Fault fault, Span span) throws Exception {
    log.injected(fault, List.of(broker), member.toString());
    member.start(releaseOf(fault), Map.of());
    member.awaitStart(span);
  }

  private static Release releaseOf(Fault fault) {
    return switch (fault) {
      case DEPLOY_DISCARDING -> Release.DISCARDING;
      case DEPLOY_REPLAYING -> Release.REPLAYING;
      case DEPLOY_BLOCKING -> Release.BLOCKING;
      case DEPLOY_FIXED -> Release.FIXED;
      case START_MISSPELT -> Release.MISSPELT;
      default -> throw new IllegalArgumentException(fault.label());
    };
  }
}
