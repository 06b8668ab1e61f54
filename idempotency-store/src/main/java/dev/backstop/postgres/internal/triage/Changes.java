package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.spi.StoredText;
import dev.backstop.triage.Action;
import dev.backstop.triage.Details.Step;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The changes that people make to dead letters, each under the lock of their keys. */
final class Changes {
  /** Live messages of a locked key wait, so a batch has to end within tens of milliseconds. */
  static final int BATCH = 1000;

  private static final int MAX_EDIT_BYTES = 16 << 20;
  private static final int MAX_RESULT_CHARS = 1 << 20;

  private final Transactions transactions;
  private final String operator;

  Changes(Transactions transactions, String operator) {
    this.transactions = transactions;
    this.operator = operator;
  }

  /** Applies an action that selects by filter. {@code risk} is that of an approval. */
  long apply(Action action, Filter wanted, @Nullable Risk risk, String reason) {
    String label = risk == null ? null : risk.label();
    Audit audit =
        new Audit(operator, action, (label == null ? "" : "risk=" + label + " ") + wanted, reason);
    Filter filter = transactions.run(tx -> tx.untilNow(wanted));
    long changed = 0;
    List<Candidate> seen = candidates(action, filter, label, 0);
    while (!seen.isEmpty()) {
      List<Candidate> batch = seen;
      changed += transactions.change(tx -> applyToBatch(tx, action, filter, label, audit, batch));
      seen =
          batch.size() < BATCH
              ? List.of()
              : candidates(action, filter, label, batch.get(BATCH - 1).id());
    }
    return changed;
  }

  private List<Candidate> candidates(
      Action action, Filter filter, @Nullable String risk, long after) {
    return transactions.run(
        tx -> eligible(tx.page("candidates", filter, after, BATCH), action, risk));
  }

  private static int applyToBatch(
      Tx tx,
      Action action,
      Filter filter,
      @Nullable String risk,
      Audit audit,
      List<Candidate> seen) {
    Tx.LockedKeys keys = tx.lock(seen);
    List<Candidate> locked =
        eligible(
            tx.query("still-candidates", filter)
                .bindArray("locked", Long.class, Candidate.ids(seen)),
            action,
            risk);
    switch (action) {
      case ERASE -> {
        tx.update("erase-traces", locked).execute();
        tx.update("discard", locked).execute();
      }
      case APPROVE -> tx.update("approve", locked).bind("risk", risk).execute();
      default -> tx.update(action.label(), locked).execute();
    }
    if (action == Action.DISCARD || action == Action.ERASE || locked.size() < seen.size()) {
      keys.refresh();
    }
    audit.record(tx, locked);
    return locked.size();
  }

  private static List<Candidate> eligible(Query query, Action action, @Nullable String risk) {
    return Candidate.from(query.bind("action", action.label()).bind("risk", risk));
  }

  void edit(long id, byte[] payload, String reason) {
    if (payload.length > MAX_EDIT_BYTES) {
      throw Problems.invalid(
          "the new payload has %d bytes; an edit may have at most 16 MiB", payload.length);
    }
    Audit audit = new Audit(operator, Action.EDIT, "id=" + id, reason);
    transactions.use(
        tx -> {
          List<Candidate> letter = lock(tx, id);
          tx.update("edit").bind("id", id).bind("payload", payload).execute();
          audit.record(tx, letter);
        });
  }

  void resolve(long id, String step, boolean happened, @Nullable String resultJson, String reason) {
    if (resultJson != null
        && (resultJson.length() > MAX_RESULT_CHARS || !Json.isValue(resultJson))) {
      throw Problems.invalid(
          "the result must be one JSON value of at most 1 MiB; a string needs its double quotes");
    }
    String name = StoredText.of(step, 2000);
    String detail = "id=%d step=%s %s".formatted(id, name, happened ? "happened" : "not-happened");
    Audit audit = new Audit(operator, Action.RESOLVE, detail, reason);
    transactions.use(
        tx -> {
          List<Candidate> letter = lock(tx, id);
          LockedStep found = lockStep(tx, id, name);
          if (found.underWay) {
            throw Problems.refused(
                "step '%s' may still be under way; resolve it after %s", name, found.deadline);
          }
          if (!happened && !found.inDoubt) {
            throw Problems.refused(
                "step '%s' is known to have happened, so it cannot be made to run again", name);
          }
          if (happened && !found.inDoubt && resultJson == null) {
            throw Problems.refused(
                "step '%s' is already known to have happened; give a result to replace its own",
                name);
          }
          var update =
              happened
                  ? tx.update("step-happened")
                      .bind("result", resultJson == null ? null : resultJson.getBytes(UTF_8))
                  : tx.update("step-did-not-happen");
          update.bind("inbox", found.inboxHash).bind("step", name).execute();
          audit.record(tx, letter);
        });
  }

  private static LockedStep lockStep(Tx tx, long id, String name) {
    return tx.query("lock-step")
        .bind("id", id)
        .bind("step", name)
        .map(
            (row, ctx) ->
                new LockedStep(
                    row.getObject("inbox_hash", UUID.class),
                    row.getString("state").equals("intent"),
                    row.getBoolean("under_way"),
                    Rows.instant(row, "deadline")))
        .findOne()
        .orElseThrow(
            () ->
                Problems.notFound(
                    "dead letter %d has no step '%s'; its steps are %s",
                    id, name, DeadLetters.steps(tx, id).stream().map(Step::name).toList()));
  }

  private static List<Candidate> lock(Tx tx, long id) {
    tx.lock(find(tx, id));
    return find(tx, id);
  }

  private static List<Candidate> find(Tx tx, long id) {
    List<Candidate> found = Candidate.from(tx.query("find").bind("id", id));
    if (found.isEmpty()) {
      throw Problems.noDeadLetter(tx, id);
    }
    return found;
  }

  private record LockedStep(UUID inboxHash, boolean inDoubt, boolean underWay, Instant deadline) {}
}
