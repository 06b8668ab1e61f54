package dev.backstop.internal.workers;

import java.util.concurrent.Semaphore;

/**
 * Shared by every handler and decoder in this JVM, of whichever consumer, so that a crash suspect
 * can run with none of them beside it.
 */
public final class JvmLock {
  private static final int EVERYONE = Integer.MAX_VALUE;
  private static final Semaphore PERMITS = new Semaphore(EVERYONE, true);

  private JvmLock() {}

  /** Waits until no user code runs, and keeps any more from starting. */
  public static void lockAlone() throws InterruptedException {
    PERMITS.acquire(EVERYONE);
  }

  /** Undoes {@link #lockAlone()}. */
  public static void unlockAlone() {
    PERMITS.release(EVERYONE);
  }

  static void lockShared() {
    PERMITS.acquireUninterruptibly();
  }

  static void unlockShared() {
    PERMITS.release();
  }
}
