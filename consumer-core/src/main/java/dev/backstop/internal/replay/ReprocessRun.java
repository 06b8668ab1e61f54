package dev.backstop.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Settings;
import dev.backstop.spi.Partition;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Reprocesses;
import dev.backstop.spi.Rereader;
import dev.backstop.triage.Standing;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a reprocess in rounds, until it has caught up with live traffic.
 *
 * <p>A round parks the records up to the group's offsets, and waits until they have been applied.
 * Meanwhile newer messages of their keys may have been applied, and then overwritten by older ones.
 * So it ends only if nothing past its cursors has left a trace: that will all commit after all that
 * it has applied. Under steady traffic that never holds, so once the rounds are short it stops the
 * fetching for a moment.
 */
public final class ReprocessRun implements ReplayRun {
  private static final Duration WAIT = Duration.ofMillis(30);
  private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(200);
  private static final Duration SHORT_ROUND = Duration.ofSeconds(5);
  private static final Duration LONGEST_HOLD = Duration.ofSeconds(10);
  // More than one poll adds to the messages that an instance may hold.
  private static final int BEYOND_IN_FLIGHT = 10_000;

  private final Replays.Replay replay;
  private final Replays replays;
  private final Supplier<Rereader> reader;
  private final Standings standings;
  private final Settings.Capacity capacity;
  private final Runnable onParked;
  private final NanoClock clock;
  private final Map<Partition, Replays.Cursor> cursors = new LinkedHashMap<>();

  private @Nullable ReprocessRound round;
  private long roundBegan;
  private long fedAt;
  private long mayHoldAt;

  /** Goes on from where the store says that it stands. */
  public ReprocessRun(
      Replays.Replay replay,
      Replays replays,
      Supplier<Rereader> reader,
      Standings standings,
      Settings.Capacity capacity,
      Runnable onParked,
      NanoClock clock) {
    this.replay = replay;
    this.replays = replays;
    this.reader = reader;
    this.standings = standings;
    this.capacity = capacity;
    this.onParked = onParked;
    this.clock = clock;
    this.mayHoldAt = clock.now();
    requireNonNull(replay.cursors()).forEach(cursor -> cursors.put(cursor.partition(), cursor));
  }

  @Override
  public Optional<Duration> step() throws InterruptedException {
    // As for a redrive, live traffic keeps its share of maxParked.
    int maxInFlight = (int) Math.max(1, Math.min(Integer.MAX_VALUE, capacity.maxParked() / 2));
    Reprocesses.Pace pace = replays.reprocesses().step(replay.id(), maxInFlight).orElse(null);
    if (pace == null) {
      return Optional.empty();
    }
    ReprocessRound current = round != null ? round : beginRound();
    round = current;
    if (!current.isOver()) {
      return pace.room() == 0 ? Optional.of(WAIT) : feed(current.take(pace.room()), pace.room());
    } else if (pace.inFlight() > 0) {
      // One message that waits for a retry must not leave the other keys on old messages.
      round = clock.since(fedAt).compareTo(SHORT_ROUND) < 0 ? current : null;
      return Optional.of(WAIT);
    }
    return endRound();
  }

  private ReprocessRound beginRound() {
    Map<Partition, Long> checkpoints = reader.get().checkpoints();
    Set<String> topics =
        cursors.keySet().stream().map(Partition::topic).collect(Collectors.toSet());
    checkpoints.keySet().stream()
        .filter(partition -> topics.contains(partition.topic()))
        .forEach(added -> cursors.putIfAbsent(added, new Replays.Cursor(added, 0, 0)));
    roundBegan = clock.now();
    fedAt = roundBegan;
    return new ReprocessRound(cursors.values(), checkpoints, this::read);
  }

  private Optional<Duration> feed(ReprocessRound.Taken taken, int room) {
    if (!replays.reprocesses().feed(replay.id(), taken.moved(), taken.records())) {
      return Optional.empty();
    }
    onParked.run();
    fedAt = clock.now();
    taken.moved().forEach(cursor -> cursors.put(cursor.partition(), cursor));
    return Optional.of(taken.records().size() == room ? WAIT : Duration.ZERO);
  }

  private Optional<Duration> endRound() throws InterruptedException {
    round = null;
    if (!isAnyTakenAhead()) {
      replays.finish(replay.id());
      return Optional.empty();
    } else if (clock.since(roundBegan).compareTo(SHORT_ROUND) < 0 && clock.now() - mayHoldAt >= 0) {
      mayHoldAt = clock.now() + 2 * LONGEST_HOLD.toNanos();
      replays.reprocesses().holdIntake(replay.id(), LONGEST_HOLD);
    }
    return Optional.of(BETWEEN_ROUNDS);
  }

  private boolean isAnyTakenAhead() throws InterruptedException {
    for (Map.Entry<Partition, Long> end : reader.get().ends(cursors.keySet()).entrySet()) {
      if (isAnyTakenAhead(requireNonNull(cursors.get(end.getKey())), end.getValue())) {
        return true;
      }
    }
    return false;
  }

  /**
   * An instance holds only so many unfinished messages, so none is finished behind more of them.
   */
  private boolean isAnyTakenAhead(Replays.Cursor cursor, long end) throws InterruptedException {
    long pending = 0;
    for (long from = cursor.position();
        from < end && pending <= (long) capacity.maxInFlight() + BEYOND_IN_FLIGHT; ) {
      Rereader.Stretch stretch = read(cursor.partition(), from, end);
      List<Standing> found =
          stretch.records().isEmpty() ? List.of() : standings.of(stretch.records(), null);
      if (!found.stream().allMatch(Standing.PENDING::equals)) {
        return true;
      }
      pending += found.size();
      from = stretch.next();
    }
    return false;
  }

  private Rereader.Stretch read(Partition partition, long from, long to) {
    Rereader.Stretch all = reader.get().read(partition, from, to);
    byte[] key = replay.key();
    return key == null
        ? all
        : new Rereader.Stretch(
            all.records().stream().filter(record -> Arrays.equals(key, record.key())).toList(),
            all.next());
  }
}
