package dev.backstop.internal.intake;

import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.QueuedBytes;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Counts the deliveries in memory, by number and by bytes, and says whether more may come. */
public final class InFlight {
  private static final long SAID_FOR = TimeUnit.SECONDS.toNanos(3);

  private final int maxCount;
  private final long maxBytes;
  private final QueuedBytes queued;
  private final NanoClock clock;
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();
  private volatile LongSupplier parkedBytes = () -> 0;
  private volatile Runnable onRoom = () -> {};
  private volatile Runnable onArrival = () -> {};
  // The next fetch is likely to be as large as the last, and has to fit too.
  private volatile long expectedBytes;
  private volatile boolean wasFull;
  private volatile long fullAt;

  /** Has room until either limit is reached. What attempts have queued counts toward the bytes. */
  public InFlight(int maxCount, long maxBytes, QueuedBytes queued, NanoClock clock) {
    this.maxCount = maxCount;
    this.maxBytes = maxBytes;
    this.queued = queued;
    this.clock = clock;
    this.fullAt = clock.now() - SAID_FOR;
  }

  /** Has the parked messages that are in memory count toward the bytes. */
  public void countParked(LongSupplier bytes) {
    parkedBytes = bytes;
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
    if (!bytesFit()) {
      wasFull = true;
      fullAt = clock.now();
      return false;
    }
    return count.get() < maxCount;
  }

  /** How many deliveries have not ended. */
  public int count() {
    return count.get();
  }

  /** Why the bytes have held messages up in the last few seconds, or null. */
  public @Nullable String trouble() {
    if (clock.now() - queued.lastWait() < SAID_FOR) {
      return "handlers wait, because their queued writes fill half of maxInFlightBytes";
    }
    return clock.now() - fullAt < SAID_FOR
        ? "reading waits, because unfinished messages fill maxInFlightBytes"
        : null;
  }

  void add(int messages, long size) {
    count.addAndGet(messages);
    if (messages > 0) {
      onArrival.run();
    }
    bytes.addAndGet(size);
    expectedBytes = Math.min(maxBytes / 2, size);
  }

  void remove(long size) {
    int countBefore = count.getAndDecrement();
    bytes.addAndGet(-size);
    if (countBefore == maxCount || (wasFull && bytesFit())) {
      wasFull = false;
      announceRoom();
    }
  }

  /**
   * A quarter is kept for parked messages, which do not ask. With no delivery in memory there is
   * always room, so they cannot starve the live ones.
   */
  private boolean bytesFit() {
    long parked = Math.max(maxBytes / 4, parkedBytes.getAsLong());
    return count.get() == 0 || bytes.get() + queued.used() + parked + expectedBytes < maxBytes;
  }
}
