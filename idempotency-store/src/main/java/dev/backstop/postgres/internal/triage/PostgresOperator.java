package dev.backstop.postgres.internal.triage;

import dev.backstop.spi.DeadLetterSource;
import dev.backstop.triage.Action;
import dev.backstop.triage.EditPreview;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Imported;
import dev.backstop.triage.Operator;
import dev.backstop.triage.Plan;
import dev.backstop.triage.ReconcileRequest;
import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.ReprocessPlan;
import dev.backstop.triage.ReprocessRequest;
import dev.backstop.triage.Risk;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The changing half of the triage API. */
final class PostgresOperator implements Operator {
  private final TriageTransactions transactions;
  private final String name;
  private final DeadLetterChanges changes;
  private final OperatorPauses pauses;
  private final MessageScan scan;
  private final ParkedChanges parked;
  private final ReplayOrders replays;
  private final PayloadReadings readings;
  private final @Nullable String shown;

  PostgresOperator(
      TriageTransactions transactions, MessageScan scan, String name, @Nullable String shown) {
    this.transactions = transactions;
    this.name = name;
    this.scan = scan;
    this.shown = shown;
    this.replays = new ReplayOrders(transactions, scan, name);
    this.parked = new ParkedChanges(transactions, scan, name, shown);
    this.readings = new PayloadReadings(transactions, scan, name);
    this.pauses = new OperatorPauses(transactions, name, shown);
    this.changes = new DeadLetterChanges(transactions, name, shown);
  }

  @Override
  public Operator onlyIfUnchanged(String fingerprint) {
    return new PostgresOperator(
        transactions, scan, name, Objects.requireNonNull(fingerprint, "fingerprint"));
  }

  @Override
  public Plan plan(Filter filter, RedriveOptions options) {
    Filter found = scan.deadLetters(filter);
    return transactions.run(tx -> Redrives.plan(tx, name, found, options));
  }

  @Override
  public Redrive confirm(long redriveId, String reason) {
    return transactions.change(tx -> Redrives.confirm(tx, name, redriveId, reason));
  }

  @Override
  public Redrive cancel(long redriveId, String reason) {
    return transactions.change(tx -> Redrives.cancel(tx, name, redriveId, reason));
  }

  @Override
  public Optional<Rehearsal> rehearse(Filter filter, long limit, String reason) {
    return replays.rehearse(filter, limit, reason);
  }

  @Override
  public Reconciliation reconcile(ReconcileRequest request, String reason) {
    return replays.reconcile(request, reason);
  }

  @Override
  public ReprocessPlan planReprocess(ReprocessRequest request, RedriveOptions options) {
    return replays.planReprocess(request, options);
  }

  @Override
  public long markFixed(Filter filter, String reason) {
    return changes.apply(Action.MARK_FIXED, scan.deadLetters(filter), null, reason);
  }

  @Override
  public long withdrawFix(Filter filter, String reason) {
    return changes.apply(
        Action.WITHDRAW_FIX, scan.forChange(Action.WITHDRAW_FIX, filter), null, reason);
  }

  @Override
  public long approve(Filter filter, Risk risk, String reason) {
    if (risk == Risk.IN_DOUBT) {
      throw TriageErrors.refused(
          "in-doubt cannot be accepted; find out whether the step happened, then 'resolve' it");
    }
    return changes.apply(Action.APPROVE, scan.deadLetters(filter), risk, reason);
  }

  @Override
  public long liftCap(Filter filter, String reason) {
    return changes.apply(Action.LIFT_CAP, scan.deadLetters(filter), null, reason);
  }

  @Override
  public void resolveHappened(long id, String step, @Nullable String resultJson, String reason) {
    changes.resolve(id, step, true, resultJson, reason);
  }

  @Override
  public void resolveNotHappened(long id, String step, String reason) {
    changes.resolve(id, step, false, null, reason);
  }

  @Override
  public void edit(long id, byte[] payload, String reason) {
    changes.edit(id, payload, reason);
  }

  @Override
  public long discard(Filter filter, String reason) {
    return changes.apply(Action.DISCARD, scan.deadLetters(filter), null, reason);
  }

  @Override
  public long erase(Filter filter, String reason) {
    parked.refuseIfAnyMatch(filter.forErasure());
    return changes.apply(Action.ERASE, scan.forChange(Action.ERASE, filter), null, reason);
  }

  @Override
  public long edit(EditPreview preview, String reason) {
    if (!(preview instanceof BulkEdit edits) || !edits.isFrom(transactions)) {
      throw TriageErrors.invalid("the preview is not from this store; make it with previewEdit");
    }
    return edits.apply(name, shown, reason);
  }

  @Override
  public long retry(Filter filter, String reason) {
    return parked.retry(filter, reason);
  }

  @Override
  public long giveUp(Filter filter, String reason) {
    return parked.giveUp(filter, reason);
  }

  @Override
  public long eraseParked(Filter filter, String reason) {
    return parked.erase(filter.forErasure(), reason);
  }

  @Override
  public void retrySetAside(long id, String reason) {
    transactions.use(tx -> SetAsides.retry(tx, name, id, reason));
  }

  @Override
  public void dropSetAside(long id, String reason) {
    transactions.use(tx -> SetAsides.drop(tx, name, id, reason));
  }

  @Override
  public void pause(String consumer, String reason) {
    pauses.pause(consumer, reason);
  }

  @Override
  public void pauseIntake(String consumer, String reason) {
    pauses.pauseIntake(consumer, reason);
  }

  @Override
  public void resume(String consumer, String reason) {
    pauses.resume(consumer, reason);
  }

  @Override
  public boolean recordViewing(Collection<Long> ids, String reason) {
    return readings.recordViewing(ids, reason);
  }

  @Override
  public boolean recordSearch(Filter filter, String reason) {
    return readings.recordSearch(filter, reason);
  }

  @Override
  public long export(Filter filter, OutputStream out, String reason) throws IOException {
    return readings.export(filter, out, reason);
  }

  @Override
  public long exportParked(Filter filter, OutputStream out, String reason) throws IOException {
    return readings.exportParked(filter, out, reason);
  }

  @Override
  public Imported importFile(InputStream in, String reason) throws IOException {
    return Importer.fromFile(transactions, name, in, reason);
  }

  @Override
  public Imported importFrom(DeadLetterSource source, String consumer, String reason) {
    return Importer.fromSource(transactions, name, source, consumer, reason);
  }

  @Override
  public void rename(String consumer, String newName, String reason) {
    new ConsumerChanges(transactions, name).rename(consumer, newName, reason);
  }

  @Override
  public long retire(String consumer, String reason) {
    return new ConsumerChanges(transactions, name).retire(consumer, reason);
  }
}
