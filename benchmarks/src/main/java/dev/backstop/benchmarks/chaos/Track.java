package dev.backstop.benchmarks.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * A sequence of faults, one at a time, dealt from a deck that is shuffled whenever it runs out.
 * Tracks run side by side, so their faults overlap.
 *
 * @param rest the mean time before each fault
 */
record Track(List<Fault> deck, Duration rest, Injector injector) {
  /** Injects a fault and undoes it, at the end of the span at the latest. */
  interface Injector {
    void inject(Fault fault, Random random, Span span) throws Exception;
  }

  static Duration seconds(Random random, double least, double most) {
    return Duration.ofMillis(Math.round(1000 * random.nextDouble(least, most)));
  }

  void run(Random random, Span span) throws Exception {
    List<Fault> shuffled = new ArrayList<>(deck);
    // The first comes soon, so that a short run has one from every track.
    span.sleep(seconds(random, 1, 5));
    while (true) {
      Collections.shuffle(shuffled, random);
      for (Fault fault : shuffled) {
        if (span.isOver()) {
          return;
        }
        injector.inject(fault, random, span);
        span.sleep(seconds(random, 0.5 * rest.toSeconds(), 1.5 * rest.toSeconds()));
      }
    }
  }
}
