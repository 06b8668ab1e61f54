package dev.backstop.postgres.internal.triage;

import static java.util.Objects.requireNonNull;

import dev.backstop.FailureKind;
import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The audit entries of one import. A file can bring along what people decide: an edit, an approval,
 * a fix or a lifted cap. Nothing proves who decided that, so it is recorded as the importer's act.
 */
final class ImportAudit {
  private static final Set<FailureKind> NEEDING_A_FIX =
      Set.of(
          FailureKind.UNEXPECTED,
          FailureKind.PERMANENT,
          FailureKind.UNDECODABLE,
          FailureKind.CRASH);

  private final String operator;
  private final String from;
  private final String reason;
  private final Map<Act, AuditedChange> changes = new HashMap<>();

  private record Act(Action action, String detail) {}

  ImportAudit(String operator, String source, String reason) {
    this.operator = operator;
    this.from = "from=" + source;
    this.reason = TriageErrors.reason(reason);
  }

  /** Records dead letters that this transaction has just stored. */
  void record(Transaction tx, List<DeadLetterToImport> letters) throws SQLException {
    Map<UUID, MessageRef> stored = new HashMap<>();
    tx.sql("transfer.imported_ids")
        .bindUuids(
            "origins", letters.stream().map(letter -> letter.evidence().originHash()).toList())
        .forEach(row -> stored.put(row.getObject("origin_hash", UUID.class), MessageRef.of(row)));
    Map<Act, List<MessageRef>> byAct = new LinkedHashMap<>();
    List<PayloadEdit> edits = new ArrayList<>();
    for (DeadLetterToImport letter : letters) {
      MessageRef message = requireNonNull(stored.get(letter.evidence().originHash()));
      byte[] edited = letter.editedPayload();
      if (edited != null) {
        edits.add(PayloadEdit.of(message.id(), letter.message().payload(), edited));
      }
      actsOf(letter)
          .forEach(act -> byAct.computeIfAbsent(act, any -> new ArrayList<>()).add(message));
    }
    for (Map.Entry<Act, List<MessageRef>> entry : byAct.entrySet()) {
      Map<Long, Long> entries =
          changes
              .computeIfAbsent(
                  entry.getKey(),
                  act -> new AuditedChange(operator, act.action, act.detail, reason))
              .record(tx, entry.getValue());
      if (entry.getKey().action == Action.EDIT) {
        PayloadEdit.record(tx, entries, edits);
      }
    }
  }

  private List<Act> actsOf(DeadLetterToImport letter) {
    ExportLine.Evidence evidence = letter.evidence();
    List<Act> acts = new ArrayList<>();
    acts.add(new Act(Action.IMPORT, letter.lacksChecksum() ? from + " checksum=none" : from));
    if (letter.editedPayload() != null) {
      acts.add(new Act(Action.EDIT, from));
    } else if (!evidence.needsFix() && NEEDING_A_FIX.contains(letter.failure().kind())) {
      acts.add(new Act(Action.MARK_FIXED, from));
    }
    for (String risk : evidence.acceptedRisks()) {
      acts.add(new Act(Action.APPROVE, "risk=" + risk + " " + from));
    }
    if (evidence.redrivesBefore() > 0) {
      acts.add(new Act(Action.LIFT_CAP, from));
    }
    return acts;
  }
}
