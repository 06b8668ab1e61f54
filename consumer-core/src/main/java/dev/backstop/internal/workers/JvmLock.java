package dev.backstop.internal.workers;

import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Shared by every handler and decoder in this JVM, of whichever consumer, so that a crash suspect
 * can run with none of them beside it.
 */
public final class JvmLock {
  private static final int EVERYONE = Integer.MAX_VALUE;
  private static final Semaphore PERMITS = new Semaphore(EVERYONE, true);
  private static volatile @Nullable String holder;

  private JvmLock() {}

  /** Waits until no user code runs, and keeps any more from starting. */
  public static void lockAlone(String consumer) throws InterruptedException {
    PERMITS.acquire(EVERYONE);
    holder = consumer;
  }

  /** Undoes {@link #lockAlone}. */
  public static void unlockAlone() {
    holder = null;
    PERMITS.release(EVERYONE);
  }

  /** Why no user code may start, or null. */
  public static @Nullable String takenBecause() {
    String consumer = holder;
    if (consumer != null) {
      return "a crash suspect of " + consumer + " has the JVM to itself";
    }
    return PERMITS.hasQueuedThreads()
        ? "a crash suspect waits for the JVM's handlers to end"
        : null;
  }

  static void lockShared() {
    PERMITS.acquireUninterruptibly();
  }

  static void unlockShared() {
    PERMITS.release();
  }
}
