package dev.backstop.internal.intake;

import dev.backstop.internal.common.Settings;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the deliveries in memory, by number and by bytes. */
final class Buffer {
  private final int maxCount;
  private final long maxBytes;
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();
  private volatile Runnable onRoom = () -> {};

  Buffer(Settings.Capacity capacity) {
    this.maxCount = capacity.maxInFlight();
    this.maxBytes = capacity.maxInFlightBytes();
  }

  void onRoom(Runnable listener) {
    onRoom = listener;
  }

  void announceRoom() {
    onRoom.run();
  }

  boolean hasRoom() {
    return count.get() < maxCount && bytes.get() < maxBytes;
  }

  int count() {
    return count.get();
  }

  void add(int messages, long size) {
    count.addAndGet(messages);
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
