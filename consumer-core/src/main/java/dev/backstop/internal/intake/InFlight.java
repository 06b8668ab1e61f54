package dev.backstop.internal.intake;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the deliveries in memory, by number and by bytes. */
public final class InFlight {
  private final int maxCount;
  private final long maxBytes;
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();
  private volatile Runnable onRoom = () -> {};
  private volatile Runnable onArrival = () -> {};

  /** Has room until either limit is reached. */
  public InFlight(int maxCount, long maxBytes) {
    this.maxCount = maxCount;
    this.maxBytes = maxBytes;
  }

  void onRoom(Runnable listener) {
    onRoom = listener;
  }

  /** Has the listener hear of each batch of deliveries, on the receiver's thread. */
  public void onArrival(Runnable listener) {
    onArrival = listener;
  }

  /** Tells the receiver that there may be room again. */
  public void announceRoom() {
    onRoom.run();
  }

  boolean hasRoom() {
    return count.get() < maxCount && bytes.get() < maxBytes;
  }

  /** How many deliveries have not ended. */
  public int count() {
    return count.get();
  }

  void add(int messages, long size) {
    count.addAndGet(messages);
    if (messages > 0) {
      onArrival.run();
    }
    bytes.addAndGet(size);
  }

  void remove(long size) {
    int countBefore = count.getAndDecrement();
    long bytesBefore = bytes.getAndAdd(-size);
    if (countBefore == maxCount || (bytesBefore >= maxBytes && bytesBefore - size < maxBytes)) {
      announceRoom();
    }
  }
}
