package dev.backstop.examples.demo;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.BooleanSupplier;

/** Follows a consumer by its meters until it has dealt with every message. */
final class Progress {
  private static final long TICK_MILLIS = 200;
  private static final long GIVE_UP_TICKS = 600;
  private static final int BAR = 16;
  private static final boolean TERMINAL = Boolean.getBoolean("demo.terminal");

  private final MeterRegistry meters;
  private final String consumer;

  Progress(MeterRegistry meters, String consumer) {
    this.meters = meters;
    this.consumer = consumer;
  }

  /** Returns early if nothing has happened for two minutes, which the reconciliation then shows. */
  void follow(int total, BooleanSupplier allAccountedFor) throws InterruptedException {
    long shown = 0;
    for (int idleTicks = 0; idleTicks < GIVE_UP_TICKS; idleTicks++) {
      Thread.sleep(TICK_MILLIS);
      long ended = Math.min(total, count("done") + count("duplicate") + count("dead"));
      if (ended > shown) {
        show(ended, total, 4 * ended / total > 4 * shown / total);
        shown = ended;
        idleTicks = 0;
      }
      if (ended == total && allAccountedFor.getAsBoolean()) {
        break;
      }
    }
    System.out.print(TERMINAL ? "\n" : "");
  }

  private void show(long ended, int total, boolean nextQuarter) {
    int filled = (int) (BAR * ended / total);
    String line =
        "  %-12s [%s%s] %,6d done %,4d duplicate %,4d retry %,4d dead"
            .formatted(
                consumer,
                "#".repeat(filled),
                " ".repeat(BAR - filled),
                count("done"),
                count("duplicate"),
                count("retry"),
                count("dead"));
    System.out.print(TERMINAL ? "\r" + line : nextQuarter ? line + "\n" : "");
  }

  private long count(String outcome) {
    return (long)
        meters
            .get("backstop.messages")
            .tags("consumer", consumer, "outcome", outcome)
            .counter()
            .count();
  }
}
