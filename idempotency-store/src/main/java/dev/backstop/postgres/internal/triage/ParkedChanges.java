package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.Discards;
import dev.backstop.postgres.internal.messages.KeyRows;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Narrowing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The changes that people make to parked messages, each under the lock of their keys. An instance
 * commits most parked messages without that lock, so what it has read under a live lease is left
 * alone until the lease ends.
 */
final class ParkedChanges {
  /** Live messages of a locked key wait, so a batch has to end within tens of milliseconds. */
  private static final int BATCH = 500;

  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final Duration POLL = Duration.ofMillis(50);

  private final TriageTransactions transactions;
  private final MessageScan scan;
  private final String operator;
  private final @Nullable String shown;

  /** What one transaction did, and the messages that it had to leave to their instance. */
  private record Result(int changed, List<Long> running) {}

  private record Leased(MessageRef message, UUID originHash, boolean live) {}

  /** {@code shown} is the fingerprint of what the person saw, if they are held to one. */
  ParkedChanges(
      TriageTransactions transactions, MessageScan scan, String operator, @Nullable String shown) {
    this.shown = shown;
    this.transactions = transactions;
    this.scan = scan;
    this.operator = operator;
  }

  long retry(Filter filter, String reason) {
    AuditedChange audit = audit(Action.RETRY, filter, reason);
    long changed = 0;
    for (List<Long> ids : batches(scan.parked(filter))) {
      changed += transactions.change(tx -> retry(tx, ids, audit));
    }
    return changed;
  }

  private static int retry(Transaction tx, List<Long> ids, AuditedChange audit)
      throws SQLException {
    List<MessageRef> seen = refs(tx, ids, false);
    if (seen.isEmpty()) {
      return 0;
    }
    KeyRows keys = MessageRef.lockKeys(tx, seen);
    List<MessageRef> due =
        MessageRef.from(tx.sql("parked.retry").bindLongs("ids", MessageRef.ids(seen)));
    keys.refresh();
    audit.record(tx, due);
    return due.size();
  }

  long giveUp(Filter filter, String reason) {
    return takeOut(Action.GIVE_UP, filter, reason);
  }

  long erase(Filter filter, String reason) {
    return takeOut(Action.ERASE, filter, reason);
  }

  /**
   * Refuses an erasure of one key's or customer's data that would leave some in parked messages.
   * One by cause or age is about dead letters alone.
   */
  void refuseIfAnyMatch(Filter filter) {
    if ((filter.keyBytes().isPresent() || !filter.where().isEmpty())
        && filter.verdict().isEmpty()
        && !IdBatches.of(scan.parked(Narrowing.widened(filter), 0, 1), 1).isEmpty()) {
      throw TriageErrors.refused(
          "the dead letters were not erased, because parked messages match too and would keep their"
              + " data; 'erase --parked' erases both, and '--id' or '--verdict' selects dead letters"
              + " alone");
    }
  }

  private long takeOut(Action action, Filter filter, String reason) {
    AuditedChange audit = audit(action, filter, reason);
    // What a person was shown is erased even if it has become a dead letter since.
    boolean counted =
        action == Action.ERASE && Narrowing.isNarrowed(filter) && !Narrowing.needsPayloads(filter);
    List<List<Long>> batches = batches(counted ? filter : scan.parked(filter));
    long changed = 0;
    List<Long> running = new ArrayList<>();
    // The last go first: taking out the head of a key lets those behind it run.
    for (int i = batches.size() - 1; i >= 0; i--) {
      changed += takeOut(action, batches.get(i), audit, running);
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!running.isEmpty()) {
      if (System.nanoTime() - deadline > 0 || !pause()) {
        throw TriageErrors.refused(
            "%d were changed, but an instance is still running %d; 'pause' the consumer, and do this again",
            changed, running.size());
      }
      List<Long> again = running.stream().sorted().toList();
      running.clear();
      for (int end = again.size(); end > 0; end -= BATCH) {
        changed += takeOut(action, again.subList(Math.max(0, end - BATCH), end), audit, running);
      }
    }
    return changed;
  }

  /** Adds to {@code running} those that it has to leave for now. */
  private int takeOut(Action action, List<Long> ids, AuditedChange audit, List<Long> running) {
    Result result = transactions.change(tx -> takeOut(tx, action, ids, audit));
    running.addAll(result.running);
    return result.changed;
  }

  private static Result takeOut(Transaction tx, Action action, List<Long> ids, AuditedChange audit)
      throws SQLException {
    boolean erasing = action == Action.ERASE;
    List<MessageRef> seen = refs(tx, ids, erasing);
    if (seen.isEmpty()) {
      return new Result(0, List.of());
    }
    KeyRows keys = MessageRef.lockKeys(tx, seen);
    List<Long> running = fenceLeases(tx, MessageRef.ids(seen));
    List<Long> free = new ArrayList<>(MessageRef.ids(seen));
    free.removeAll(Set.copyOf(running));
    List<MessageRef> changed = new ArrayList<>(refs(tx, free, erasing));
    if (erasing) {
      tx.sql("erasure.of_results_and_copies").bindLongs("ids", MessageRef.ids(changed)).update();
      tx.sql("erasure.from_audit").bindLongs("ids", MessageRef.ids(changed)).update();
    }
    Set<Long> settled = GivingUp.makeDeadLetters(tx, MessageRef.ids(changed));
    if (erasing) {
      Discards.discard(tx, MessageRef.ids(changed));
    } else {
      changed.removeIf(message -> settled.contains(message.id()));
    }
    keys.refresh();
    audit.record(tx, changed);
    return new Result(changed.size(), running);
  }

  /** Shuts out the holders of expired leases, and gives the messages that are under live ones. */
  private static List<Long> fenceLeases(Transaction tx, List<Long> ids) throws SQLException {
    List<Leased> leased =
        tx.sql("parked.under_lease")
            .bindLongs("ids", ids)
            .list(
                row ->
                    new Leased(
                        MessageRef.of(row),
                        row.getObject("origin_hash", UUID.class),
                        row.getBoolean("live")));
    List<Leased> expired = leased.stream().filter(each -> !each.live).toList();
    if (!expired.isEmpty()) {
      tx.sql("parked.fence")
          .bindUuids("hashes", expired.stream().map(each -> each.message.keyHash()).toList())
          .update();
      // As on a takeover: the holder may have died after a step that passes a dead letter.
      tx.sql("messages.overtake_by_calls")
          .updateEach(
              expired,
              (call, each) ->
                  call.bind("consumer", each.message.consumerId())
                      .bindUuids("origins", List.of(each.originHash)));
    }
    return leased.stream().filter(Leased::live).map(each -> each.message.id()).toList();
  }

  private static List<MessageRef> refs(Transaction tx, List<Long> ids, boolean evenIfDead)
      throws SQLException {
    return MessageRef.from(
        tx.sql("parked.refs").bindLongs("ids", ids).bind("evenIfDead", evenIfDead));
  }

  private List<List<Long>> batches(Filter narrowed) {
    if (shown != null && !shown.equals(ParkedReader.fingerprint(narrowed))) {
      throw TriageErrors.refused(
          "nothing was changed: the parked messages that match are no longer those that were shown;"
              + " look at them again, and pause the consumer if they keep changing");
    }
    return IdBatches.of(narrowed, BATCH);
  }

  private AuditedChange audit(Action action, Filter filter, String reason) {
    return new AuditedChange(operator, action, "parked " + filter, TriageErrors.reason(reason));
  }

  /** False if the thread was interrupted. */
  private static boolean pause() {
    try {
      Thread.sleep(POLL.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
