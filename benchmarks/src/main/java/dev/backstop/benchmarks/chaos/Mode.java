package dev.backstop.benchmarks.chaos;

import dev.backstop.HandlerContext;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.slf4j.MDC;

/** Why a handler runs. The number of each run says so, and marks what it writes and publishes. */
enum Mode {
  /** To apply its message for the first time, perhaps in a retry or a redrive. */
  FIRST(0),
  REHEARSED(1),
  REPROCESSED(2);

  private static final int RANDOM_BITS = 61;

  private final long mark;

  Mode(long mark) {
    this.mark = mark;
  }

  /** To be asked on the handler's thread. */
  static Mode of(HandlerContext ctx) {
    if ("true".equals(MDC.get("rehearsal"))) {
      return REHEARSED;
    }
    return ctx.reprocessing() ? REPROCESSED : FIRST;
  }

  static Mode ofRun(long run) {
    return Stream.of(values())
        .filter(mode -> mode.mark == run >>> RANDOM_BITS)
        .findAny()
        .orElseThrow();
  }

  /** Tells what one run of the handler wrote and published from what any other did. */
  long newRun() {
    return (mark << RANDOM_BITS) | ThreadLocalRandom.current().nextLong(1L << RANDOM_BITS);
  }
}
