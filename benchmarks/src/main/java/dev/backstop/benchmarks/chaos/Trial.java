package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** One broker's part of the run: its load, its consumers, their faults, and the check. */
final class Trial {
  private final Channel channel;
  private final PostgresPair postgres;
  private final Endpoint endpoint;
  private final Fleet fleet;
  private final Load load;
  private final DeadLetterWatch watch = new DeadLetterWatch(this::records);
  private final Reconciling reconciling = new Reconciling();
  private final Reprocessing reprocessing = new Reprocessing();
  private final List<String> troubles = new ArrayList<>();

  Trial(Channel channel, PostgresPair postgres, Endpoint endpoint, Fleet fleet, Load load) {
    this.channel = channel;
    this.postgres = postgres;
    this.endpoint = endpoint;
    this.fleet = fleet;
    this.load = load;
  }

  Fleet fleet() {
    return fleet;
  }

  Load load() {
    return load;
  }

  DeadLetterWatch watch() {
    return watch;
  }

  List<OnCall> onCalls() {
    List<OnCall.Duty> duties = new ArrayList<>(List.of(new Redriving(), new Rehearsing()));
    if (channel.broker().rereads()) {
      duties.addAll(List.of(reconciling, reprocessing));
    }
    return duties.stream().map(duty -> new OnCall(this::records, duty)).toList();
  }

  List<Track> tracks(Optional<WrongClock> clock, FaultLog log, Path directory) {
    List<Track> tracks =
        new ArrayList<>(new MemberFaults(channel.broker(), fleet, clock, log).tracks());
    tracks.add(new NetworkFaults(channel, fleet, postgres, log).track());
    ReplayWait replays = new ReplayWait(channel.broker(), load, this::records, directory);
    tracks.addAll(new DeployFaults(channel.broker(), fleet, watch, replays, log).tracks());
    return tracks;
  }

  void beginOutsideTransactions() throws SQLException {
    records().addOutsideKeys();
  }

  /** Lets the consumers finish, which they must do without a restart, and ends them. */
  void finish() throws IOException, InterruptedException {
    // The refunds have waited for a release that reads them.
    fleet.canary().start(Release.NEW, Map.of());
    try {
      Await.until(
          "the outside transactions to end",
          () -> {
            records().deleteOutsideKeys();
            return true;
          });
      awaitFinished();
      fleet.awaitReady();
      if (channel.broker().rereads()) {
        // A reconciliation covers the newest version's topics, and these read no refunds.
        for (Member member : fleet.regulars()) {
          member.end("TERM");
        }
        reconciling.reconcileAll(records());
      }
    } catch (TimeoutException e) {
      troubles.add(e.getMessage());
    }
    for (Member member : fleet.members()) {
      member.end("TERM");
      troubles.addAll(member.troubles());
    }
  }

  Report.Column check(FaultLog log, Path directory, Duration length) throws Exception {
    Broker broker = channel.broker();
    ReplayRecords replays = new ReplayRecords(records());
    Evidence evidence =
        new Evidence(
            load.sent(),
            records().ledger(),
            records().balances(),
            records().deadLetters(),
            watch.sightings(),
            endpoint.requests(),
            records().outside(),
            channel.published(),
            new Replays(
                channel.delivered(),
                replays.keyRows(),
                replays.passes(),
                replays.automaticTries(),
                replays.reconciliations(reconciling.lastId()),
                replays.reprocesses(reprocessing.orders())),
            troubles);
    evidence.writeTo(directory.resolve(broker.label() + "-evidence.txt"));
    Files.write(directory.resolve(broker.label() + "-replays.txt"), replays.history());
    Map<Tally, Long> tallies = Tally.sum(directory, broker);
    Map<Exercise, Long> exercised = Exercise.count(replays, evidence);
    Map<Violation, List<String>> violations = Checker.check(evidence);
    List<String> unexercised = Exercise.lacking(broker, length, exercised, tallies);
    if (!unexercised.isEmpty()) {
      violations.put(Violation.NOT_EXERCISED, unexercised);
    }
    return new Report.Column(
        broker,
        log.counts(broker),
        load.duplicates(),
        records().redriven(),
        tallies,
        exercised,
        evidence,
        violations);
  }

  // Patience starts again whenever less is left, so a slow machine is not taken for a stuck
  // consumer.
  private void awaitFinished() throws InterruptedException, TimeoutException {
    AtomicLong least = new AtomicLong(Long.MAX_VALUE);
    while (least.get() > 0) {
      Await.until(
          "progress, with %d messages unfinished".formatted(least.get()),
          () -> {
            // In this order: a message is parked before it leaves the broker, and a step that is
            // settled may let its message be redriven.
            long left =
                channel.backlog()
                    + records().inDoubt().stream().filter(endpoint::willConfirm).count()
                    + records().unfinished()
                    + outsideRecords().unfinished();
            return left < least.getAndAccumulate(left, Math::min);
          });
    }
  }

  private Records outsideRecords() {
    return new Records(postgres.url(), OutsideWriter.outboxOf(channel.broker().label()));
  }

  private Records records() {
    return new Records(postgres.url(), channel.broker().label());
  }
}
