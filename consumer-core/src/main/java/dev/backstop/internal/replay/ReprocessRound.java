package dev.backstop.internal.replay;

import dev.backstop.spi.Partition;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Replays;
import dev.backstop.spi.Rereader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * The records of one round of a reprocess. Each partition keeps its order, and between partitions
 * the older goes first: a key moves to another partition when its topic gains some.
 */
final class ReprocessRound {
  // Over all partitions. One read may bring more, and the rest is then read again.
  private static final long BUFFERED_BYTES = 32 << 20;
  // So that a step ends soon, even if it finds nothing of the one key that it looks for.
  private static final int READS_AT_ONCE = 8;

  private final Reader reader;
  private final List<Lane> lanes = new ArrayList<>();

  /** See {@link Rereader#read}. */
  interface Reader {
    Rereader.Stretch read(Partition partition, long from, long to);
  }

  /** Records to feed, and the cursors of the partitions that have moved. */
  record Taken(List<RawMessage> records, List<Replays.Cursor> moved) {}

  private static final class Lane {
    final Replays.Cursor start;
    final long stop;
    final Deque<RawMessage> buffered = new ArrayDeque<>();
    long readTo;
    long given;

    Lane(Replays.Cursor start, long stop) {
      this.start = start;
      this.stop = stop;
      this.readTo = start.position();
      this.given = readTo;
    }

    long position() {
      return buffered.isEmpty() ? readTo : offsetOf(buffered.element());
    }

    boolean needsRead() {
      return buffered.isEmpty() && readTo < stop;
    }
  }

  /** From the cursors up to the group's offsets. */
  ReprocessRound(
      Collection<Replays.Cursor> cursors, Map<Partition, Long> checkpoints, Reader reader) {
    this.reader = reader;
    for (Replays.Cursor cursor : cursors) {
      long stop = checkpoints.getOrDefault(cursor.partition(), 0L);
      if (cursor.position() < stop) {
        lanes.add(new Lane(cursor, stop));
      }
    }
  }

  boolean isOver() {
    return lanes.isEmpty();
  }

  /** The next, and at most so many. It may give none before it is over. */
  Taken take(int room) {
    lanes.stream().filter(Lane::needsRead).limit(READS_AT_ONCE).forEach(this::read);
    List<RawMessage> records = new ArrayList<>();
    PriorityQueue<Lane> byAge =
        new PriorityQueue<>(
            Comparator.comparingLong((Lane lane) -> lane.buffered.element().timestamp()));
    lanes.stream().filter(lane -> !lane.buffered.isEmpty()).forEach(byAge::add);
    // What has not been read of one partition may be older than all that has of the others.
    boolean blind = lanes.stream().anyMatch(Lane::needsRead);
    while (!blind && !byAge.isEmpty() && records.size() < room) {
      Lane oldest = byAge.remove();
      records.add(oldest.buffered.remove());
      blind = oldest.needsRead();
      if (!oldest.buffered.isEmpty()) {
        byAge.add(oldest);
      }
    }
    List<Replays.Cursor> moved = new ArrayList<>();
    for (Lane lane : lanes) {
      if (lane.position() > lane.given) {
        lane.given = lane.position();
        moved.add(
            new Replays.Cursor(
                lane.start.partition(), lane.given, Math.max(lane.stop, lane.start.end())));
      }
    }
    lanes.removeIf(lane -> lane.given >= lane.stop);
    return new Taken(records, moved);
  }

  private void read(Lane lane) {
    Rereader.Stretch stretch = reader.read(lane.start.partition(), lane.readTo, lane.stop);
    lane.readTo = stretch.next();
    long bytes = 0;
    for (RawMessage record : stretch.records()) {
      if (bytes > BUFFERED_BYTES / lanes.size()) {
        lane.readTo = offsetOf(record);
        return;
      }
      lane.buffered.add(record);
      bytes += record.footprint();
    }
  }

  private static long offsetOf(RawMessage record) {
    return record.origin().offset().orElseThrow();
  }
}
