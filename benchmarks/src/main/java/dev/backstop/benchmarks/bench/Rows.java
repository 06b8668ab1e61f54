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
    rows.putAll(handlers());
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

  /** The rows that compare the ways for a handler to write. */
  static Map<String, Row> handlers() {
    Map<String, Row> rows = new LinkedHashMap<>();
    rows.put("insert-50", HandlerRows.INSERT::local);
    rows.put("balance-50", HandlerRows.BALANCE::local);
    rows.put("jpa-50", HandlerRows.JPA::local);
    rows.put("balance-batch", HandlerRows.BALANCE_BATCH::local);
    rows.put("write-batch", HandlerRows.WRITE_BATCH::local);
    rows.put("hot-key-50", HandlerRows::hotKey);
    rows.put("failures-50", HandlerRows::failures);
    rows.put("insert-50-remote", HandlerRows.INSERT::remote);
    rows.put("balance-50-remote", HandlerRows.BALANCE::remote);
    rows.put("jpa-50-remote", HandlerRows.JPA::remote);
    return rows;
  }
}
