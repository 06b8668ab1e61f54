package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.internal.audit.AuditedReading;
import dev.backstop.postgres.internal.messages.MessageRef;
import dev.backstop.triage.Action;
import dev.backstop.triage.Filter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** One person's viewings, searches and exports. Each is recorded before a payload reaches them. */
final class PayloadReadings {
  private final TriageTransactions transactions;
  private final MessageScan scan;
  private final String operator;

  PayloadReadings(TriageTransactions transactions, MessageScan scan, String operator) {
    this.transactions = transactions;
    this.scan = scan;
    this.operator = operator;
  }

  boolean recordViewing(Collection<Long> ids, String reason) {
    Filter viewed = Filter.all().ids(ids);
    AuditedReading audit =
        new AuditedReading(operator, Action.VIEW, viewed.toString(), TriageErrors.reason(reason));
    List<Long> wanted = viewed.ids().orElseThrow();
    return transactions.change(
        tx -> {
          List<MessageRef> stored =
              MessageRef.from(tx.sql("audit.stored_messages").bindLongs("ids", wanted));
          if (stored.size() < wanted.size()) {
            List<Long> gone = new ArrayList<>(wanted);
            gone.removeAll(MessageRef.ids(stored));
            throw TriageErrors.notFound(
                "message %d is no longer stored; 'audit' shows if it was redriven or discarded",
                gone.get(0));
          }
          return audit.record(tx, stored);
        });
  }

  boolean recordSearch(Filter filter, String reason) {
    AuditedReading audit =
        new AuditedReading(operator, Action.SEARCH, filter.toString(), TriageErrors.reason(reason));
    return transactions.change(tx -> audit.recordFor(tx, filter.consumer().orElse(null)));
  }

  long export(Filter filter, OutputStream out, String reason) throws IOException {
    Consumer<List<MessageRef>> record = recorder(filter.toString(), reason);
    return Exporter.deadLetters(transactions, scan.deadLetters(filter), out, record);
  }

  long exportParked(Filter filter, OutputStream out, String reason) throws IOException {
    Consumer<List<MessageRef>> record = recorder("parked " + filter, reason);
    return Exporter.parked(transactions, scan.parked(filter), out, record);
  }

  private Consumer<List<MessageRef>> recorder(String detail, String reason) {
    AuditedReading audit =
        new AuditedReading(operator, Action.EXPORT, detail, TriageErrors.reason(reason));
    return page -> transactions.change(tx -> audit.record(tx, page));
  }
}
