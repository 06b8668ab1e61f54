package dev.backstop.benchmarks.chaos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Prints and counts each fault as it is injected. Thread-safe. */
final class FaultLog {
  private final Path file;
  private final Map<Broker, Map<Fault, Integer>> counts = new EnumMap<>(Broker.class);

  FaultLog(Path file) {
    this.file = file;
  }

  synchronized void injected(Fault fault, List<Broker> affected, String target) throws IOException {
    for (Broker broker : affected) {
      counts
          .computeIfAbsent(broker, unused -> new EnumMap<>(Fault.class))
          .merge(fault, 1, Integer::sum);
    }
    String line =
        "%-12s %s (%s)%n"
            .formatted(
                LocalTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS),
                fault.label(),
                target);
    System.out.print(line);
    Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  synchronized Map<Fault, Integer> counts(Broker broker) {
    return Map.copyOf(counts.getOrDefault(broker, Map.of()));
  }
}
