package dev.backstop.kafka;

import dev.backstop.kafka.OffsetRanges.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What has been fetched, delivered and finished on one partition during one assignment. It does no
 * I/O, and only {@link #revoked()} may be called off the poll thread.
 *
 * <p>Every commit names the offsets that the next owner must suspect if this is the last word from
 * us. That includes a window of offsets not yet delivered, and no record is delivered before the
 * broker has confirmed a commit that names it. So a record that kills the JVM is always a suspect.
 */
final class PartitionProgress {
  /** How many offsets a commit claims beyond the last one fetched. */
  static final int WINDOW = 5_000;

  /** The window moves while this much is left, so that the confirmation arrives in time. */
  private static final int LOW_WATER = 3_000;

  private static final int MAX_RANGES = 8;

  /** A commit, and the offset below which it allows delivery once the broker confirms it. */
  record Commit(OffsetAndMetadata offset, long limit) {}

  private final OffsetRanges inherited;
  private final Deque<ConsumerRecord<byte[], byte[]>> waiting = new ArrayDeque<>();

  /** Ascending. Finished deliveries leave from anywhere, so a slow one pins no others. */
  private final List<KafkaDelivery> unfinished = new ArrayList<>();

  private OffsetAndMetadata fetchedTo;
  private long requestedLimit;
  private @Nullable Commit confirmed;
  private volatile boolean revoked;

  /** Starts at {@code position}, with the suspects that earlier owners left. */
  PartitionProgress(OffsetAndMetadata position, OffsetRanges inherited) {
    this.fetchedTo = position;
    this.inherited = inherited;
  }

  /** Takes the result of a poll. {@code next} may lie beyond the records, or come without any. */
  void fetched(List<ConsumerRecord<byte[], byte[]>> records, OffsetAndMetadata next) {
    waiting.addAll(records);
    fetchedTo = next;
  }

  long position() {
    return fetchedTo.offset();
  }

  boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  /** Adds the waiting records that the confirmed window covers to {@code out}. */
  void deliverTo(List<KafkaDelivery> out) {
    long limit = confirmed == null ? 0 : confirmed.limit;
    while (!waiting.isEmpty() && waiting.getFirst().offset() < limit) {
      ConsumerRecord<byte[], byte[]> record = waiting.removeFirst();
      KafkaDelivery delivery = new KafkaDelivery(this, record, inherited.contains(record.offset()));
      unfinished.add(delivery);
      out.add(delivery);
    }
  }

  /** Forgets what has been acknowledged. */
  void sweep() {
    unfinished.removeIf(delivery -> delivery.state() == KafkaDelivery.ACKNOWLEDGED);
  }

  boolean anyOut() {
    return any(KafkaDelivery.OUT);
  }

  boolean anyReleased() {
    return any(KafkaDelivery.RELEASED);
  }

  private boolean any(int state) {
    for (KafkaDelivery delivery : unfinished) {
      if (delivery.state() == state) {
        return true;
      }
    }
    return false;
  }

  /** Whether the window should move now rather than with the next periodic commit. */
  boolean windowIsLow() {
    return confirmed == null || confirmed.limit - position() < LOW_WATER;
  }

  /** The commit to make while we go on reading. */
  Commit nextCommit() {
    if (requestedLimit - position() < LOW_WATER) {
      requestedLimit = position() + WINDOW;
    }
    List<Range> suspects = new ArrayList<>();
    unfinished.forEach(delivery -> suspects.add(only(delivery)));
    suspects.add(new Range(firstUndelivered().offset(), requestedLimit));
    return new Commit(checkpointWith(suspects), requestedLimit);
  }

  /** The commit to make once nothing more will be delivered. */
  OffsetAndMetadata lastCommit() {
    List<Range> suspects = new ArrayList<>();
    for (KafkaDelivery delivery : unfinished) {
      if (delivery.state() == KafkaDelivery.OUT) {
        suspects.add(only(delivery));
      }
    }
    return checkpointWith(suspects);
  }

  boolean isConfirmed(Commit commit) {
    return commit.equals(confirmed);
  }

  void confirm(Commit commit) {
    confirmed = commit;
  }

  void revoke() {
    revoked = true;
  }

  boolean revoked() {
    return revoked;
  }

  /** The timestamp of the first record that is not finished, if there is one and it has one. */
  OptionalLong oldestTimestamp() {
    long timestamp =
        !unfinished.isEmpty()
            ? unfinished.get(0).message().timestamp()
            : waiting.isEmpty() ? -1 : waiting.getFirst().timestamp();
    return timestamp < 0 ? OptionalLong.empty() : OptionalLong.of(timestamp);
  }

  private OffsetAndMetadata checkpointWith(List<Range> suspects) {
    OffsetAndMetadata checkpoint =
        unfinished.isEmpty()
            ? firstUndelivered()
            : new OffsetAndMetadata(
                unfinished.get(0).offset(), unfinished.get(0).leaderEpoch(), "");
    suspects.addAll(inherited.within(checkpoint.offset(), Long.MAX_VALUE).ranges());
    String metadata = OffsetRanges.of(suspects).coarsened(MAX_RANGES).toMetadata();
    return new OffsetAndMetadata(checkpoint.offset(), checkpoint.leaderEpoch(), metadata);
  }

  private OffsetAndMetadata firstUndelivered() {
    ConsumerRecord<byte[], byte[]> first = waiting.peekFirst();
    return first == null
        ? fetchedTo
        : new OffsetAndMetadata(first.offset(), first.leaderEpoch(), "");
  }

  private static Range only(KafkaDelivery delivery) {
    return new Range(delivery.offset(), delivery.offset() + 1);
  }
}
