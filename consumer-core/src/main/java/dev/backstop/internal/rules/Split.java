package dev.backstop.internal.rules;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The messages of a batch that did not commit. They run again among themselves. Thread-safe. */
public final class Split {
  /** Each message runs in a list of one. */
  public static final Split ALONE = new Split(1, new UUID(0, 0));

  private final int maxSize;
  private final UUID failureHash;
  private boolean partFailed;

  private Split(int maxSize, UUID failureHash) {
    this.maxSize = maxSize;
    this.failureHash = failureHash;
  }

  /**
   * What follows a batch of so many messages.
   *
   * @param earlier the split that the batch was a part of, or null
   * @param explained whether the messages to blame are known, and are left out from now on
   */
  public static Split after(@Nullable Split earlier, int size, UUID batchHash, boolean explained) {
    // Where new messages fail in each run, only smaller batches ever commit.
    int maxSize = explained && earlier == null ? size : (size + 1) / 2;
    return new Split(maxSize, earlier == null ? batchHash : earlier.failedIn(batchHash));
  }

  /** What follows for so many messages that were ahead of a failure in a shared transaction. */
  static Split ahead(@Nullable Split earlier, int size) {
    return after(earlier, Math.max(1, size), ALONE.failureHash, true);
  }

  /** The most messages in one part. */
  public int maxSize() {
    return maxSize;
  }

  /**
   * What a dependency's breaker is to know a part's failures by. One bad message makes one part of
   * each split fail, and those count as one failure. A second part that fails is new evidence.
   */
  public synchronized UUID failureHashOf(UUID batchHash) {
    return partFailed ? batchHash : failureHash;
  }

  private synchronized UUID failedIn(UUID batchHash) {
    UUID hash = failureHashOf(batchHash);
    partFailed = true;
    return hash;
  }
}
