package dev.backstop.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.Replays;
import dev.backstop.spi.Rereader;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The first step of a replay that reads the broker: it turns times into offsets. */
record RangeSearch(Replays.Replay replay, Replays replays, Supplier<Rereader> reader)
    implements ReplayRun {
  private static final int MAX_NAMED = 5;

  @Override
  public Optional<Duration> step() {
    Instant since = requireNonNull(replay.since());
    List<Rereader.Range> ranges = reader.get().ranges(since, replay.until());
    List<Rereader.Range> cut = ranges.stream().filter(Rereader.Range::mayBeCut).toList();
    // Kafka does not say what it has deleted. A quiet partition may have had nothing in the range,
    // so the range counts as gone only if no partition reaches back that far.
    if (!cut.isEmpty() && ranges.stream().noneMatch(RangeSearch::reachesBack)) {
      replays.stop(
          replay.id(),
          "Kafka no longer holds %s back to %s; %s".formatted(named(cut), since, remedy(cut)));
    } else {
      replays.locate(
          replay.id(),
          ranges.stream()
              .map(range -> new Replays.Cursor(range.partition(), range.from(), range.to()))
              .toList(),
          cut.isEmpty()
              ? List.of()
              : List.of(
                  "Kafka has deleted the oldest records of %s, and some may have been in the range."
                      .formatted(named(cut))));
    }
    return Optional.empty();
  }

  private static boolean reachesBack(Rereader.Range range) {
    return range.everWritten() && !range.mayBeCut();
  }

  private static String remedy(List<Rereader.Range> cut) {
    return cut.stream()
        .map(Rereader.Range::heldSince)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .map(time -> "start at " + time + " or later")
        .orElse("it has deleted all their records");
  }

  private static String named(List<Rereader.Range> ranges) {
    return ranges.stream()
            .limit(MAX_NAMED)
            .map(range -> range.partition().toString())
            .collect(Collectors.joining(", "))
        + (ranges.size() > MAX_NAMED
            ? " and %d more partitions".formatted(ranges.size() - MAX_NAMED)
            : "");
  }
}
