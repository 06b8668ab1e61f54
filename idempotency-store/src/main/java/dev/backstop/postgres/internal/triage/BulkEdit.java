package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.Ciphertexts;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.spi.Hashes;
import dev.backstop.triage.Action;
import dev.backstop.triage.EditPreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.PayloadEditor;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.TriageException.Problem;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An edit of many dead letters: first made in full beside the database, then stored. */
final class BulkEdit implements EditPreview {
  private static final int PAGE = 1000;
  private static final int EXAMPLES = 3;
  private static final int EXAMPLE_BYTES = 1 << 20;

  private final TriageTransactions transactions;
  private final String detail;
  private final EditFile file;
  private final List<Example> examples = new ArrayList<>();
  private Fingerprint fingerprint = Fingerprint.EMPTY;
  private long unchanged;
  private long stored;

  private BulkEdit(TriageTransactions transactions, String detail, EditFile file) {
    this.transactions = transactions;
    this.detail = detail;
    this.file = file;
  }

  /** Runs the editor on every matching dead letter, holding no transaction meanwhile. */
  static BulkEdit preview(
      TriageTransactions transactions, MessageScan scan, Filter wanted, PayloadEditor editor) {
    Filter filter = scan.deadLetters(wanted);
    Ciphertexts ciphertexts = transactions.run(Transaction::ciphertexts);
    try {
      BulkEdit edit =
          new BulkEdit(
              transactions, wanted + " by=" + editor.description(), new EditFile(ciphertexts));
      try {
        edit.editAll(transactions.run(tx -> FilteredSql.untilNow(tx, filter)), editor);
        return edit;
      } catch (RuntimeException e) {
        edit.close();
        throw e;
      }
    } catch (IOException e) {
      throw fileFailed(e);
    }
  }

  private void editAll(Filter filter, PayloadEditor editor) {
    List<Long> ids = page(filter, 0);
    while (!ids.isEmpty()) {
      List<Long> batch = ids;
      // Taken before the payloads, so that an edit in between shows as a change.
      Map<Long, Long> states = transactions.run(tx -> Fingerprint.hashes(tx, batch));
      StoredPayload.forEach(
          transactions, batch, old -> edit(old, states.getOrDefault(old.id(), 0L), editor));
      ids = page(filter, batch.get(batch.size() - 1));
    }
  }

  private List<Long> page(Filter filter, long after) {
    return transactions.run(tx -> FilteredSql.ids(tx, filter, after, PAGE));
  }

  private void edit(StoredPayload old, long state, PayloadEditor editor) {
    byte[] before = old.bytes();
    byte[] after = before == null ? null : edited(old.id(), before, editor);
    if (before == null || after == null || Arrays.equals(before, after)) {
      unchanged++;
      return;
    }
    try {
      file.add(new EditFile.Entry(PayloadEdit.of(old.id(), before, after), state));
    } catch (IOException e) {
      throw fileFailed(e);
    }
    // Multiplying ties each payload to its own dead letter.
    fingerprint = fingerprint.plus(List.of((state | 1) * Hashes.digest(after)));
    if (examples.isEmpty()
        || (examples.size() < EXAMPLES && before.length + after.length < EXAMPLE_BYTES)) {
      examples.add(new Example(old.id(), before, after));
    }
  }

  private static byte @Nullable [] edited(long id, byte[] before, PayloadEditor editor) {
    byte[] after;
    try {
      after = editor.apply(before.clone());
    } catch (IOException | RuntimeException e) {
      throw new TriageException(
          Problem.INVALID,
          TriageErrors.oneLine(
              "nothing was changed: on dead letter %d, %s"
                  .formatted(id, e instanceof IOException ? e.getMessage() : e)),
          e);
    }
    if (after != null && after.length > DeadLetterChanges.MAX_EDIT_BYTES) {
      throw TriageErrors.invalid(
          "nothing was changed: the new payload of dead letter %d is over 16 MiB, the limit for an edit",
          id);
    }
    return after;
  }

  boolean isFrom(TriageTransactions store) {
    return transactions.equals(store);
  }

  /** Checks them all before it stores any, and each again under its lock. */
  long apply(String operator, @Nullable String shown, String reason) {
    AuditedChange audit =
        new AuditedChange(operator, Action.EDIT, detail, TriageErrors.reason(reason));
    stored = 0;
    if (shown != null && !shown.equals(fingerprint())) {
      throw TriageErrors.refused(
          "nothing was changed: these edits differ from those that were shown; preview them again");
    }
    try {
      file.forEachBatch(batch -> transactions.run(tx -> asPreviewed(tx, batch)));
      file.forEachBatch(batch -> stored += transactions.change(tx -> store(tx, batch, audit)));
    } catch (IOException e) {
      throw fileFailed(e);
    }
    return stored;
  }

  private int store(Transaction tx, List<EditFile.Entry> batch, AuditedChange audit)
      throws SQLException {
    MessageRef.lockKeys(tx, asPreviewed(tx, batch));
    PayloadEdit.apply(
        tx, asPreviewed(tx, batch), batch.stream().map(EditFile.Entry::edit).toList(), audit);
    return batch.size();
  }

  private List<MessageRef> asPreviewed(Transaction tx, List<EditFile.Entry> batch)
      throws SQLException {
    List<Long> ids = batch.stream().map(entry -> entry.edit().id()).toList();
    List<MessageRef> letters = MessageRef.from(tx.sql("edits.refs").bindLongs("ids", ids));
    Map<Long, Long> states = Fingerprint.hashes(tx, MessageRef.ids(letters));
    for (EditFile.Entry entry : batch) {
      if (!Objects.equals(states.get(entry.edit().id()), entry.state())) {
        throw TriageErrors.refused(
            "%s: dead letter %d was redriven, deleted or changed since the preview; preview again",
            stored == 0
                ? "nothing was changed"
                : "only those before it were edited (" + stored + ")",
            entry.edit().id());
      }
    }
    return letters;
  }

  @Override
  public long count() {
    return file.count();
  }

  @Override
  public long unchanged() {
    return unchanged;
  }

  @Override
  public List<Example> examples() {
    return List.copyOf(examples);
  }

  @Override
  public String fingerprint() {
    return fingerprint.text();
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw fileFailed(e);
    }
  }

  private static TriageException fileFailed(IOException e) {
    return new TriageException(
        Problem.UNAVAILABLE,
        TriageErrors.oneLine(
            "the temporary file of edits failed (%s); make room in %s"
                .formatted(e, System.getProperty("java.io.tmpdir"))),
        e);
  }
}
