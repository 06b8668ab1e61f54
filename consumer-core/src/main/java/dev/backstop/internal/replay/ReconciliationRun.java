package dev.backstop.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.Partition;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Rereader;
import dev.backstop.triage.Standing;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a reconciliation's range, partition by partition, and accounts for each record. */
public final class ReconciliationRun implements ReplayRun {
  private final long id;
  private final Replays replays;
  private final Supplier<Rereader> reader;
  private final Standings standings;
  private final ObjLongConsumer<Standing> onCounted;
  private final Deque<Replays.Cursor> cursors;
  private @Nullable Map<Partition, Long> checkpoints;

  /** Goes on from where the store says that it stands. */
  public ReconciliationRun(
      Replays.Replay replay,
      Replays replays,
      Supplier<Rereader> reader,
      Standings standings,
      ObjLongConsumer<Standing> onCounted) {
    this.id = replay.id();
    this.replays = replays;
    this.reader = reader;
    this.standings = standings;
    this.onCounted = onCounted;
    this.cursors = new ArrayDeque<>(requireNonNull(replay.cursors()));
  }

  @Override
  public Optional<Duration> step() throws InterruptedException {
    cursors.removeIf(cursor -> cursor.position() >= cursor.end());
    Replays.Cursor cursor = cursors.poll();
    if (cursor == null) {
      replays.finish(id);
      return Optional.empty();
    }
    Rereader.Stretch stretch =
        reader.get().read(cursor.partition(), cursor.position(), cursor.end());
    List<Standing> found =
        standings.of(stretch.records(), checkpointFor(cursor.partition(), stretch.next()));
    Map<Standing, Long> counts = new EnumMap<>(Standing.class);
    List<RawMessage> missing = new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      counts.merge(found.get(i), 1L, Long::sum);
      if (found.get(i) == Standing.MISSING) {
        missing.add(stretch.records().get(i));
      }
    }
    Replays.Cursor moved = cursor.at(stretch.next());
    if (!replays.account(id, moved, counts, missing)) {
      return Optional.empty();
    }
    cursors.addFirst(moved);
    counts.forEach(onCounted::accept);
    return Optional.of(Duration.ZERO);
  }

  /**
   * An older one serves as long as it lies past the records, since they had their outcomes then.
   */
  private @Nullable Long checkpointFor(Partition partition, long next) {
    Map<Partition, Long> known = checkpoints;
    if (known == null || known.getOrDefault(partition, 0L) < next) {
      known = reader.get().checkpoints();
      checkpoints = known;
    }
    return known.get(partition);
  }
}
