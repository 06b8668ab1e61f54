package dev.backstop.it.simulation;

import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.ReprocessRules;
import dev.backstop.internal.rules.Trace;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Inbound;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Replays;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Standing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * Looks records up in the store as the runtime does, and leaves the judging to {@link Trace} and
 * {@link ReprocessRules}.
 */
final class SimulatedTraces {
  private SimulatedTraces() {}

  /** How records stand, after as many as three looks at the store. */
  static List<Standing> standings(
      SimulatedInstance instance, Replays store, List<RawMessage> records, Long checkpoint) {
    List<Sent> all =
        records.stream().map(record -> instance.world.broker.sent(record.origin())).toList();
    TraceRows byOrigin =
        store.traces(all.stream().map(sent -> sent.live().originHash()).toList(), List.of());
    Map<Sent, Admission> decoded = new HashMap<>();
    List<Claim> claims = new ArrayList<>();
    for (Sent sent : all) {
      if (Trace.byOrigin(sent.live().originHash(), byOrigin).isEmpty()) {
        decoded.put(sent, sent.decode(sent.live(), instance.newVersion));
        Optional.ofNullable(claimOf(decoded.get(sent))).ifPresent(claims::add);
      }
    }
    TraceRows rows =
        claims.isEmpty()
            ? byOrigin
            : withConflicts(
                store,
                byOrigin.and(store.traces(List.of(), claims.stream().map(Claim::hash).toList())),
                claims);
    // Every timestamp is 0, nothing is pruned, and both versions run all the time.
    TraceRows whole = new TraceRows(rows.stored(), rows.inbox(), rows.edited(), 0, Long.MAX_VALUE);
    return all.stream()
        .map(
            sent ->
                Trace.of(sent.live().originHash(), claimOf(decoded.get(sent)), false, whole)
                    .map(Trace::standing)
                    .orElseGet(
                        () ->
                            Trace.ofUntraced(
                                sent.live().message(),
                                decoded.get(sent) instanceof Admission.Undecodable,
                                checkpoint,
                                whole)))
        .toList();
  }

  /** The inbox hashes of those records, from before a range, whose copies must not run. */
  static List<UUID> lateHashes(
      SimulatedInstance instance, Replays store, List<RawMessage> records, long sinceMillis) {
    List<Claim> claims =
        records.stream()
            .map(record -> instance.world.broker.sent(record.origin()))
            .map(sent -> claimOf(sent.decode(sent.live(), instance.newVersion)))
            .filter(Objects::nonNull)
            .toList();
    TraceRows rows = store.traces(List.of(), claims.stream().map(Claim::hash).toList());
    return claims.stream()
        .filter(claim -> ReprocessRules.isLate(claim, rows, sinceMillis))
        .flatMap(claim -> ReprocessRules.hashesOfCopies(claim, rows).stream())
        .toList();
  }

  /** Admits reprocessed messages that have been decoded, and then goes on. */
  static void admit(
      SimulatedInstance instance, List<? extends SimulatedTurn> turns, Runnable then) {
    List<UUID> origins = new ArrayList<>();
    List<UUID> hashes = new ArrayList<>();
    List<Claim> claims = new ArrayList<>();
    for (SimulatedTurn turn : turns) {
      Inbound.Reprocessed message = (Inbound.Reprocessed) turn.message();
      origins.add(message.firstOriginHash());
      if (turn.admission instanceof Admission.Ready ready) {
        claims.add(ready.claim());
        hashes.addAll(ReprocessRules.hashesToRead(message, ready.claim()));
      }
    }
    Replays store = instance.store.replays();
    instance.insist(
        () -> withConflicts(store, store.traces(origins, hashes), claims),
        rows -> {
          turns.forEach(
              turn ->
                  turn.admission =
                      ReprocessRules.admit(
                          (Inbound.Reprocessed) turn.message(),
                          turn.admission,
                          rows,
                          turn.hasItsTurn));
          then.run();
        });
  }

  private static TraceRows withConflicts(Replays store, TraceRows rows, List<Claim> claims) {
    List<UUID> further =
        claims.stream().flatMap(claim -> Trace.furtherHashes(claim, rows).stream()).toList();
    return further.isEmpty() ? rows : rows.and(store.traces(List.of(), further));
  }

  private static Claim claimOf(Admission admission) {
    return admission instanceof Admission.Ready ready ? ready.claim() : null;
  }
}
