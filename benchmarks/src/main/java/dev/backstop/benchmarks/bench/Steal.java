package dev.backstop.benchmarks.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The CPU time that a virtual machine's host has given to others, in ticks. Zero off Linux. */
record Steal(long stolen, long total) {
  private static final Path COUNTERS = Path.of("/proc/stat");

  static Steal now() throws IOException {
    if (!Files.isReadable(COUNTERS)) {
      return new Steal(0, 0);
    }
    // cpu user nice system idle iowait irq softirq steal
    long[] ticks =
        Stream.of(Files.readAllLines(COUNTERS).get(0).split(" +"))
            .skip(1)
            .limit(8)
            .mapToLong(Long::parseLong)
            .toArray();
    return new Steal(ticks[ticks.length - 1], LongStream.of(ticks).sum());
  }

  double shareSince(Steal before) {
    return (double) (stolen - before.stolen) / Math.max(1, total - before.total);
  }
}
