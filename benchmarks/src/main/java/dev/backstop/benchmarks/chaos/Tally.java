package dev.backstop.benchmarks.chaos;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the members count, to show what a run exercised. Each process keeps its counts in a file, so
 * that they outlast a kill.
 */
enum Tally {
  BATCHES("batches of several messages", "chaos.batches"),
  BATCHES_WITH_FOLLOWERS("  with several of one key", "chaos.followers"),
  FAILED_ALONE("  messages failed with ctx.fail", "chaos.failed.alone"),
  BATCHES_WITH_CALLS("  with a message that calls", "chaos.batches.with.calls"),
  SPLITS("  splits", "backstop.batch.splits"),
  DEFERRALS("deferrals", "chaos.deferrals"),
  OUTSIDE_ROLLBACKS("outside rollbacks", "chaos.outside.rollbacks"),
  REHEARSED_RUNS("rehearsed runs of the handler", "chaos.rehearsed.runs"),
  REHEARSED_CALLS("  that came to a call", "chaos.rehearsed.calls");

  private static final String SUFFIX = ".tally";

  private final String label;
  private final String meter;

  Tally(String label, String meter) {
    this.label = label;
    this.meter = meter;
  }

  String label() {
    return label;
  }

  void count(MeterRegistry meters) {
    meters.counter(meter).increment();
  }

  /** Writes this process's counts beside its member's status. */
  static void save(MeterRegistry meters, Path status) throws IOException {
    Directories.replace(
        Path.of(status + "." + ProcessHandle.current().pid() + SUFFIX),
        Stream.of(values())
            .map(tally -> Long.toString(tally.valueIn(meters)))
            .collect(Collectors.joining("\n")));
  }

  /** Adds up the counts of all of one broker's processes. */
  static Map<Tally, Long> sum(Path directory, Broker broker) throws IOException {
    Map<Tally, Long> sums = new EnumMap<>(Tally.class);
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(directory, broker.label() + "-*" + SUFFIX)) {
      for (Path file : files) {
        List<String> counts = Files.readAllLines(file);
        Tally[] all = values();
        for (int i = 0; i < all.length; i++) {
          sums.merge(all[i], Long.parseLong(counts.get(i)), Long::sum);
        }
      }
    }
    return sums;
  }

  private long valueIn(MeterRegistry meters) {
    return Math.round(meters.find(meter).counters().stream().mapToDouble(Counter::count).sum());
  }
}
