package dev.backstop.postgres.internal.triage;

import dev.backstop.Origin;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.triage.Action;
import dev.backstop.triage.AuditEntry;
import dev.backstop.triage.Cause;
import dev.backstop.triage.ChangePreview;
import dev.backstop.triage.ConsumerStatus;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Depth;
import dev.backstop.triage.Details;
import dev.backstop.triage.Edit;
import dev.backstop.triage.EditPreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Found;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Page;
import dev.backstop.triage.ParkedDetails;
import dev.backstop.triage.ParkedMessage;
import dev.backstop.triage.ParkedTally;
import dev.backstop.triage.Payload;
import dev.backstop.triage.PayloadEditor;
import dev.backstop.triage.Plan;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Risk;
import dev.backstop.triage.ScanProgress;
import dev.backstop.triage.Search;
import dev.backstop.triage.SetAside;
import dev.backstop.triage.Tally;
import dev.backstop.triage.Trend;
import dev.backstop.triage.Triage;
import dev.backstop.triage.Unprocessed;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reading half of the triage API: each call is one transaction that writes nothing. */
public final class PostgresTriage implements Triage {
  private final TriageTransactions transactions;
  private final MessageScan scan;

  /** The triage of every consumer in this database. */
  public PostgresTriage(Database database) {
    this(new TriageTransactions(database), (payloads, matches) -> {});
  }

  private PostgresTriage(TriageTransactions transactions, ScanProgress progress) {
    this.transactions = transactions;
    this.scan = new MessageScan(transactions, progress);
  }

  @Override
  public Triage reportingTo(ScanProgress progress) {
    return new PostgresTriage(transactions, progress);
  }

  @Override
  public List<ConsumerStatus> status() {
    return transactions.run(DeadLetterCounts::status);
  }

  @Override
  public List<Depth> depth() {
    return transactions.run(DeadLetterCounts::depth);
  }

  @Override
  public Tally tally(Filter filter) {
    Filter found = scan.deadLetters(filter);
    return transactions.run(tx -> DeadLetterCounts.tally(tx, found));
  }

  @Override
  public ChangePreview preview(Action change, Filter filter, @Nullable Risk risk) {
    BatchedChange batches =
        new BatchedChange(transactions, change, scan.forChange(change, filter), risk);
    // First, so that it is never newer than the counts that are shown with it.
    Fingerprint fingerprint = batches.fingerprint();
    return new ChangePreview(tally(batches.filter()), fingerprint.count(), fingerprint.text());
  }

  @Override
  public String fingerprint(long id) {
    return transactions.run(tx -> DeadLetterChanges.fingerprint(tx, id));
  }

  @Override
  public String fingerprintOfPause(String consumer) {
    return transactions.run(
        tx -> OperatorPauses.fingerprint(tx, KnownConsumer.named(tx, consumer).id()));
  }

  @Override
  public List<Cause> causes(Filter filter) {
    Filter found = scan.deadLetters(filter);
    return transactions.run(tx -> DeadLetterCounts.causes(tx, found));
  }

  @Override
  public Trend trend(Filter filter, Duration window, int buckets) {
    Filter found = scan.deadLetters(filter);
    return transactions.run(tx -> DeadLetterCounts.trend(tx, found, window, buckets));
  }

  @Override
  public Page<DeadLetter> list(Filter filter, long after, int limit) {
    Filter found = scan.deadLetters(filter, after, Pages.size(limit) + 1);
    return transactions.run(tx -> DeadLetterReader.list(tx, found, after, limit));
  }

  @Override
  public Page<ParkedMessage> listParked(Filter filter, long after, int limit) {
    Filter found = scan.parked(filter, after, Pages.size(limit) + 1);
    return transactions.run(tx -> ParkedReader.list(tx, found, limit));
  }

  @Override
  public ParkedTally tallyParked(Filter filter) {
    return ParkedReader.tally(transactions, scan.parked(filter));
  }

  @Override
  public Optional<ParkedDetails> showParked(long id) {
    return transactions.run(tx -> ParkedReader.show(tx, id));
  }

  @Override
  public List<Found> find(@Nullable String consumer, Search search) {
    return transactions.run(tx -> Finder.find(tx, consumer, search));
  }

  @Override
  public EditPreview previewEdit(Filter filter, PayloadEditor editor) {
    return BulkEdit.preview(transactions, scan, filter, editor);
  }

  @Override
  public List<Edit> editsOf(long id) {
    return transactions.run(tx -> PayloadEdit.history(tx, id));
  }

  @Override
  public Details show(long id) {
    return transactions.run(tx -> DeadLetterReader.show(tx, id));
  }

  @Override
  public Payload payload(long id) {
    return transactions.run(tx -> DeadLetterReader.payload(tx, id));
  }

  @Override
  public long export(Filter filter, OutputStream out) throws IOException {
    return Exporter.deadLetters(transactions, scan.deadLetters(filter), out, page -> {});
  }

  @Override
  public long exportParked(Filter filter, OutputStream out) throws IOException {
    return Exporter.parked(transactions, scan.parked(filter), out, page -> {});
  }

  @Override
  public Plan dryRun(Filter filter, RedriveOptions options) {
    Filter found = scan.deadLetters(filter);
    return transactions.run(tx -> Redrives.dryRun(tx, found, options));
  }

  @Override
  public Redrive redrive(long id) {
    return transactions.run(tx -> Redrives.find(tx, id));
  }

  @Override
  public Page<Unprocessed> unprocessed(long redriveId, long after, int limit) {
    return transactions.run(tx -> RedriveResults.unprocessed(tx, redriveId, after, limit));
  }

  @Override
  public List<Redrive> redrives(@Nullable String consumer, int limit) {
    return transactions.run(tx -> Redrives.list(tx, consumer, false, limit));
  }

  @Override
  public List<Redrive> replays(@Nullable String consumer, int limit) {
    return transactions.run(tx -> Redrives.list(tx, consumer, true, limit));
  }

  @Override
  public Set<Redrive.Kind> possibleReplays(String consumer) {
    return transactions.run(tx -> ReplayAbility.of(tx, KnownConsumer.named(tx, consumer)).kinds());
  }

  @Override
  public Rehearsal rehearsal(long id) {
    return transactions.run(tx -> ReplayReports.rehearsal(tx, id));
  }

  @Override
  public Reconciliation reconciliation(long id) {
    return transactions.run(tx -> ReplayReports.reconciliation(tx, id));
  }

  @Override
  public Page<Origin> missing(long reconciliationId, long after, int limit) {
    return transactions.run(tx -> ReplayReports.missing(tx, reconciliationId, after, limit));
  }

  @Override
  public Page<AuditEntry> audit(@Nullable String consumer, long before, int limit) {
    return transactions.run(tx -> AuditTrail.page(tx, consumer, before, limit));
  }

  @Override
  public List<AuditEntry> auditOf(long id) {
    return transactions.run(tx -> AuditTrail.of(tx, id));
  }

  @Override
  public Page<SetAside> setAside(@Nullable String consumer, long after, int limit) {
    return transactions.run(tx -> SetAsides.page(tx, consumer, after, limit));
  }

  @Override
  public Operator as(String operator) {
    return new PostgresOperator(transactions, scan, TriageErrors.operator(operator), null);
  }
}
