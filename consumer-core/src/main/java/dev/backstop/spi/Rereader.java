package dev.backstop.spi;

import dev.backstop.BackstopException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads records that a source has delivered before, outside its group. For one thread. Every call
 * ends in bounded time, and may throw a {@link BackstopException} that is worth another try.
 */
public interface Rereader extends AutoCloseable {
  /**
   * Finds a range of time in each partition.
   *
   * @param until null for the present
   */
  List<Range> ranges(Instant since, @Nullable Instant until);

  /** The offset of each partition's oldest record. */
  Map<Partition, Long> beginnings(Set<Partition> partitions);

  /** The offset after each partition's last committed record. */
  Map<Partition, Long> ends(Set<Partition> partitions);

  /** The group's offsets, before which every record has had an outcome. Some may have none. */
  Map<Partition, Long> checkpoints();

  /**
   * Reads a bounded number of records, from the first offset up to but excluding the second.
   *
   * @throws GoneException if the broker no longer has that place
   */
  Stretch read(Partition partition, long from, long to);

  /** May come from any thread, and ends a call that is under way. */
  @Override
  void close();

  /**
   * The offsets of a range of time, from the first up to but excluding the second.
   *
   * @param everWritten whether the partition has had any record
   * @param mayBeCut whether the broker has deleted records, and holds none from before the range
   * @param heldSince the timestamp of its oldest record, if it may be cut and has any
   */
  record Range(
      Partition partition,
      long from,
      long to,
      boolean everWritten,
      boolean mayBeCut,
      @Nullable Instant heldSince) {}

  /**
   * Records that follow each other; possibly none.
   *
   * @param next the offset to go on from
   */
  record Stretch(List<RawMessage> records, long next) {}

  /** The broker has deleted records that were still to be read. */
  final class GoneException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** For the place at which reading was to go on. */
    public GoneException(Partition partition, long offset) {
      super("Kafka no longer holds offset %d of %s".formatted(offset, partition));
    }
  }
}
