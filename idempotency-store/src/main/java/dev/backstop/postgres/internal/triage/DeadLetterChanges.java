package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Columns;
import dev.backstop.postgres.internal.database.SqlCall;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.Discards;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.StoredText;
import dev.backstop.spi.UnusableResult;
import dev.backstop.triage.Action;
import dev.backstop.triage.Details.Step;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Risk;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The changes that people make to dead letters, each under the lock of their keys. */
final class DeadLetterChanges {

  static final int MAX_EDIT_BYTES = 16 << 20;
  private static final int MAX_RESULT_CHARS = 1 << 20;

  private final TriageTransactions transactions;
  private final String operator;
  private final @Nullable String shown;

  /**
   * {@code shown} is the fingerprint of what the person saw, or null if they are not held to one.
   */
  DeadLetterChanges(TriageTransactions transactions, String operator, @Nullable String shown) {
    this.shown = shown;
    this.transactions = transactions;
    this.operator = operator;
  }

  /** Applies an action that selects by filter. {@code risk} is that of an approval. */
  long apply(Action action, Filter wanted, @Nullable Risk risk, String reason) {
    String label = risk == null ? null : risk.label();
    AuditedChange audit =
        new AuditedChange(
            operator,
            action,
            (label == null ? "" : "risk=" + label + " ") + wanted,
            TriageErrors.reason(reason));
    return new BatchedChange(transactions, action, wanted, risk)
        .apply(
            shown,
            audit,
            (tx, locked) -> {
              if (risk == Risk.CONFLICT) {
                requireAllUpgraded(tx, locked);
              }
              for (String statement : statementsOf(action)) {
                tx.sql(statement)
                    .bindLongs("ids", MessageRef.ids(locked))
                    .bind("risk", label)
                    .update();
              }
              boolean deletes = action == Action.DISCARD || action == Action.ERASE;
              if (deletes) {
                Discards.discard(tx, MessageRef.ids(locked));
              }
              return deletes;
            });
  }

  private static void requireAllUpgraded(Transaction tx, List<MessageRef> conflicts)
      throws SQLException {
    for (int consumer : conflicts.stream().map(MessageRef::consumerId).distinct().toList()) {
      FirstRelease.requireNone(
          tx, consumer, "could run each copy of an approved conflict; upgrade it first");
    }
  }

  static String fingerprint(Transaction tx, long id) throws SQLException {
    find(tx, id);
    return Fingerprint.of(tx, id).text();
  }

  private static List<String> statementsOf(Action action) {
    return switch (action) {
      case MARK_FIXED -> List.of("changes.mark_fixed");
      case WITHDRAW_FIX -> List.of("changes.withdraw_fix");
      case APPROVE -> List.of("changes.approve");
      case LIFT_CAP -> List.of("changes.lift_cap");
      case DISCARD -> List.of();
      case ERASE -> List.of("erasure.of_results_and_copies", "erasure.from_audit");
      default -> throw new IllegalArgumentException(action + " does not select by a filter");
    };
  }

  void edit(long id, byte[] payload, String reason) {
    if (payload.length > MAX_EDIT_BYTES) {
      throw TriageErrors.invalid(
          "the new payload has %d bytes; an edit may have at most 16 MiB", payload.length);
    }
    AuditedChange audit =
        new AuditedChange(operator, Action.EDIT, "id=" + id, TriageErrors.reason(reason));
    transactions.use(
        tx -> {
          List<MessageRef> letter = lock(tx, id);
          List<PayloadEdit> edit = new ArrayList<>();
          StoredPayload.forEach(
              tx, List.of(id), old -> edit.add(PayloadEdit.of(id, old.bytes(), payload)));
          PayloadEdit.apply(tx, letter, edit, audit);
        });
  }

  void resolve(long id, String step, boolean happened, @Nullable String resultJson, String reason) {
    if (resultJson != null
        && (resultJson.length() > MAX_RESULT_CHARS || !ExportJson.isValue(resultJson))) {
      throw TriageErrors.invalid(
          "the result must be one JSON value of at most 1 MiB; a string needs its double quotes");
    }
    String name = StoredText.of(step, 2000);
    String detail = "id=%d step=%s %s".formatted(id, name, happened ? "happened" : "not-happened");
    AuditedChange audit =
        new AuditedChange(operator, Action.RESOLVE, detail, TriageErrors.reason(reason));
    transactions.use(
        tx -> {
          List<MessageRef> letter = lock(tx, id);
          LockedStep found = lockStep(tx, id, name);
          if (found.underWay) {
            throw TriageErrors.refused(
                "step '%s' may still be under way; resolve it after %s", name, found.deadline);
          }
          if (!happened && !found.inDoubt) {
            throw TriageErrors.refused(
                "step '%s' is known to have happened, so it cannot be made to run again", name);
          }
          if (happened && !found.inDoubt && resultJson == null) {
            throw TriageErrors.refused(
                "step '%s' is already known to have happened; give a result to replace its own",
                name);
          }
          SqlCall update =
              happened
                  ? tx.sql("changes.step_happened")
                      .bind(
                          "result",
                          resultJson == null
                              ? null
                              : tx.codecToWrite(letter.get(0).consumerId())
                                  .step(found.inboxHash, name)
                                  .encodeResult(resultJson.getBytes(UTF_8)))
                  : tx.sql("changes.step_did_not_happen");
          update.bind("inbox", found.inboxHash).bind("step", name).update();
          if (!found.inDoubt
              && UnusableResult.isIn(DeadLetterReader.show(tx, id).deadLetter().reason(), name)) {
            tx.sql("changes.mark_fixed").bindLongs("ids", List.of(id)).update();
          }
          audit.record(tx, letter);
        });
  }

  private static LockedStep lockStep(Transaction tx, long id, String name) throws SQLException {
    Optional<LockedStep> found =
        tx.sql("changes.lock_step")
            .bind("id", id)
            .bind("step", name)
            .first(
                row ->
                    new LockedStep(
                        row.getObject("inbox_hash", UUID.class),
                        row.getString("state").equals("intent"),
                        row.getBoolean("under_way"),
                        Columns.instant(row, "deadline")));
    if (found.isEmpty()) {
      throw TriageErrors.notFound(
          "dead letter %d has no step '%s'; its steps are %s",
          id, name, DeadLetterReader.steps(tx, id).stream().map(Step::name).toList());
    }
    return found.get();
  }

  private List<MessageRef> lock(Transaction tx, long id) throws SQLException {
    MessageRef.lockKeys(tx, find(tx, id));
    List<MessageRef> letter = find(tx, id);
    // A late result is recorded without the key's lock.
    tx.sql("changes.lock_steps").bind("id", id).forEach(row -> {});
    if (shown != null && !shown.equals(Fingerprint.of(tx, id).text())) {
      throw TriageErrors.refused(
          "nothing was changed: dead letter %d has failed again or been changed since it was shown;"
              + " look at it again",
          id);
    }
    return letter;
  }

  private static List<MessageRef> find(Transaction tx, long id) throws SQLException {
    List<MessageRef> found = MessageRef.from(tx.sql("changes.find").bind("id", id));
    if (found.isEmpty()) {
      throw TriageErrors.noDeadLetter(tx, id);
    }
    return found;
  }

  private record LockedStep(UUID inboxHash, boolean inDoubt, boolean underWay, Instant deadline) {}
}
