package dev.backstop.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.run.TraceFinder;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Partition;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Reprocesses;
import dev.backstop.spi.Rereader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Comes before a reprocess feeds its first record. A producer's copy may lie within the range while
 * its original lies before it. Applied, the copy would put its key back on an old message. The
 * inbox gives it away if the original finished before the range, but not if the consumer was
 * lagging. So this reads backwards as far as that lag reached, and excludes those messages.
 */
public final class LookBack implements ReplayRun {
  // Fewer late ones than this are dead letters and retries, of which any window may have some.
  private static final int ONE_IN = 100;

  private final Replays.Replay replay;
  private final Reprocesses store;
  private final Supplier<Rereader> reader;
  private final LateRecords late;
  private final long window;
  private final ReplayRun then;
  private final Deque<Window> windows = new ArrayDeque<>();
  private @Nullable Map<Partition, Long> beginnings;

  /** See {@link TraceFinder#lateHashes}. */
  @FunctionalInterface
  public interface LateRecords {
    /** The hashes that their copies share. */
    List<UUID> among(List<RawMessage> records, long sinceMillis) throws InterruptedException;
  }

  /** Offsets that are read forwards; {@code late} counts those found so far. */
  private record Window(Partition partition, long from, long next, long to, long late) {}

  /** It reads {@code window} offsets at a time, and goes on with {@code then}. */
  public LookBack(
      Replays.Replay replay,
      Reprocesses store,
      Supplier<Rereader> reader,
      LateRecords late,
      long window,
      ReplayRun then) {
    this.replay = replay;
    this.store = store;
    this.reader = reader;
    this.late = late;
    this.window = window;
    this.then = then;
  }

  @Override
  public Optional<Duration> step() throws InterruptedException {
    if (beginnings == null) {
      List<Replays.Cursor> cursors = requireNonNull(replay.cursors());
      beginnings =
          reader
              .get()
              .beginnings(
                  cursors.stream().map(Replays.Cursor::partition).collect(Collectors.toSet()));
      cursors.forEach(cursor -> addWindowBefore(cursor.partition(), cursor.position()));
    }
    Window first = windows.poll();
    if (first == null) {
      return then.step();
    }
    Rereader.Stretch stretch;
    try {
      stretch = reader.get().read(first.partition, first.next, first.to);
    } catch (Rereader.GoneException deletedMeanwhile) {
      return Optional.of(Duration.ZERO);
    }
    List<UUID> hashes =
        late.among(stretch.records(), requireNonNull(replay.since()).toEpochMilli());
    if (!store.exclude(
        replay.id(),
        hashes.stream()
            .map(hash -> Hashes.reprocessed(hash, replay.id()))
            .collect(Collectors.toSet()))) {
      windows.clear(); // an earlier carrier has done this
    } else if (stretch.next() < first.to) {
      windows.addFirst(
          new Window(
              first.partition, first.from, stretch.next(), first.to, first.late + hashes.size()));
    } else if ((first.late + hashes.size()) * ONE_IN >= window) {
      addWindowBefore(first.partition, first.from);
    }
    return Optional.of(Duration.ZERO);
  }

  private void addWindowBefore(Partition partition, long to) {
    long from = Math.max(requireNonNull(beginnings).getOrDefault(partition, 0L), to - window);
    if (from < to) {
      windows.addFirst(new Window(partition, from, from, to, 0));
    }
  }
}
