package dev.backstop.benchmarks.bench;

import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_CIPHER;
import static dev.backstop.benchmarks.bench.contender.Contender.BACKSTOP_WRITE;

import dev.backstop.benchmarks.bench.RowResult.Series;
import dev.backstop.benchmarks.bench.contender.Work;
import java.util.List;

/** The rows that set Backstop with a cipher against Backstop without. */
final class CipherRows {
  private CipherRows() {}

  static void failures(Lab lab, RowResult.Builder row) throws Exception {
    row.title("Encryption, with 1% transient failures");
    List<Series> all =
        new Race(lab)
            .seconds(7)
            .threeRuns()
            .enter(Work.FLAKY, BACKSTOP_CIPHER, BACKSTOP_WRITE)
            .run(row);
    row.ratio(all.get(0), all.get(1));
  }

  static void redrive(Lab lab, RowResult.Builder row) throws Exception {
    Feed dead = new Topic(lab.kafka(), Lab.KEYS).tail(lab.scaled(50_000));
    Feed deadInClear = new Topic(lab.kafka(), Lab.KEYS).tail(dead.count());
    row.title("Encryption, in a redrive of %,d".formatted(dead.count()));
    try (LedgerDatabase encrypted = LedgerDatabase.create(lab.postgres());
        LedgerDatabase clear = LedgerDatabase.create(lab.postgres())) {
      double encryptedBytes = StoreRows.storeSafeDeadLetters(lab, BACKSTOP_CIPHER, encrypted, dead);
      double clearBytes = StoreRows.storeSafeDeadLetters(lab, BACKSTOP_WRITE, clear, deadInClear);
      List<Series> all =
          new Race(lab)
              .threeRuns()
              .enter(
                  "With a cipher",
                  BACKSTOP_CIPHER,
                  ignored -> StoreRows.redrive(lab, BACKSTOP_CIPHER, encrypted, dead))
              .enter(
                  "In clear",
                  BACKSTOP_WRITE,
                  ignored -> StoreRows.redrive(lab, BACKSTOP_WRITE, clear, deadInClear))
              .run(row);
      row.ratio(all.get(0), all.get(1));
      row.figure(
          "Bytes stored for a dead letter, with a cipher", "", encryptedBytes / dead.count());
      row.figure("Bytes stored for a dead letter, in clear", "", clearBytes / dead.count());
    }
  }
}
