package dev.backstop.benchmarks.bench;

import java.util.LinkedHashMap;
import java.util.Map;

/** The benchmark's rows, in the order that they run. */
final class Rows {
  /** Measures one workload. */
  interface Row {
    void measure(Lab lab, RowResult.Builder row) throws Exception;
  }

  private Rows() {}

  static Map<String, Row> all() {
    Map<String, Row> rows = new LinkedHashMap<>();
    rows.put("write", PeerRows::write);
    rows.put("two", PeerRows::twoStatements);
    rows.put("connection", PeerRows::connection);
    rows.put("slow", PeerRows::slowHandler);
    rows.put("failures", PeerRows::failures);
    rows.put("steady", PeerRows::steady);
    rows.put("sqs", PeerRows::sqs);
    rows.put("remote", PeerRows::remoteDatabase);
    rows.put("redrive", StoreRows::redrive);
    rows.put("rehearsal", ReplayRows::rehearsal);
    rows.put("reconciliation", ReplayRows::reconciliation);
    rows.put("reprocess", ReplayRows::reprocess);
    rows.put("cipher", CipherRows::failures);
    rows.put("cipher-redrive", CipherRows::redrive);
    rows.put("hot-key", StoreRows::hotKey);
    rows.put("inbox", StoreRows::largeInbox);
    rows.put("suspects", SuspectRow::measure);
    rows.put("backlog", HeapRows::backlog);
    rows.put("parked", HeapRows::parked);
    rows.put("many-consumers", ManyConsumersRow::measure);
    rows.put("open-transaction", OpenTransactionRow::measure);
    rows.put("shared-rows", SharedRowsRow::measure);
    rows.put("slow-statement", SlowStatementRow::measure);
    rows.put("heavy", HeavyRow::measure);
    rows.put("timers-waiting", TimerRows::waiting);
    rows.put("timers-due", TimerRows::due);
    return rows;
  }
}
