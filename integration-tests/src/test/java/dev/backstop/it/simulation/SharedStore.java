package dev.backstop.it.simulation;

import dev.backstop.FailureKind;
import dev.backstop.Origin;
import dev.backstop.spi.ConsumerStore;
import dev.backstop.spi.Journal;
import dev.backstop.spi.Leases;
import dev.backstop.spi.Outcome;
import dev.backstop.spi.Registration;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Result;
import dev.backstop.spi.Upkeep;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Risk;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The store as the simulation uses it. {@link ModelStore} and {@link PostgresSharedStore} must give
 * the same answers. Time passes only when it is told to, in whole minutes.
 */
interface SharedStore {
  /** The access of an instance that is starting. */
  Access register(Registration registration);

  /** Lets a minute pass, in which only the instances with these names sent heartbeats. */
  void tick(Set<String> beating);

  /** The stored messages, in the order in which they were stored. */
  List<Row> rows();

  void markFixed(Origin deadLetter);

  void approve(Origin deadLetter, Risk risk);

  void discard(Origin deadLetter);

  void resolve(Origin deadLetter, String step, boolean happened);

  /** Plans and confirms a redrive of these, and has the instance take one step of it. */
  void redrive(List<Origin> deadLetters, Access instance);

  /** Starts a reconciliation or a reprocess whose range has been found, and gives its id. */
  long order(RangeOrder order);

  /** Starts a rehearsal of these on the newest version, and gives its id. */
  long rehearse(List<Origin> deadLetters);

  /** The version that runs rehearsals and reprocesses; empty if none of its instances is live. */
  Optional<String> newestVersion();

  Report report(long replayId);

  /**
   * How far a replay has come.
   *
   * @param version that is to run it; null if any may
   * @param superseded whether it has stopped because that version was replaced
   */
  record Report(
      Redrive.State state,
      String version,
      boolean superseded,
      long processed,
      long failed,
      long skipped) {
    long counted() {
      return processed + failed + skipped;
    }
  }

  /** One instance's calls. */
  interface Access {
    ConsumerStore.Lookup lookUp(Collection<UUID> inboxHashes, Collection<UUID> keyHashes);

    Result commit(Outcome outcome);

    /** Commits all or nothing. */
    List<Result> commitAll(List<Outcome.Done> outcomes);

    long nowMillis();

    Leases leases();

    Journal journal();

    Replays replays();

    /** Takes one step of the redrives, and has replays follow the newest version. */
    void advance();

    Upkeep.Notices heartbeat();

    void leave();
  }

  /**
   * A parked message or a dead letter.
   *
   * @param kind of its last failure; null if it has had none
   * @param risks those that are open, for a dead letter
   * @param reprocessed whether a reprocess has parked it
   */
  record Row(
      Origin origin,
      boolean dead,
      FailureKind kind,
      int attempts,
      int strikes,
      boolean needsFix,
      Set<Risk> risks,
      boolean reprocessed) {}
}
