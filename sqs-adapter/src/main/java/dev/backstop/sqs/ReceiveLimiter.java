package dev.backstop.sqs;

import dev.backstop.spi.Intake;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Decides when one more receive may start. A full answer allows another beside it and an empty one
 * takes that back, so an idle queue costs one long poll and one connection. Thread-safe.
 */
final class ReceiveLimiter {
  /** Far below the 50 connections of a default client, which deletes and extensions need too. */
  static final int MAX_RECEIVES = 8;

  /** For the replies that are under way. Reading one takes several times its size in memory. */
  private static final long MAX_REPLY_BYTES = Runtime.getRuntime().maxMemory() / 32;

  private final Intake intake;
  private final int maxOut;
  private final HeldMessages heldMessages;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private int allowed = 1;
  private int running;
  private volatile boolean stopped;

  ReceiveLimiter(Intake intake, Duration visibility) {
    this.intake = intake;
    this.maxOut = (int) Math.min(50_000, Math.max(100, 2L * intake.concurrency()));
    this.heldMessages = new HeldMessages(visibility, this::reconsider);
  }

  HeldMessages heldMessages() {
    return heldMessages;
  }

  /** Waits for leave to receive, which {@link #finished} returns. False once stopped. */
  boolean awaitTurn() throws InterruptedException {
    while (!stopped) {
      // Asked outside our lock, because the intake may call reconsider() under its own.
      boolean room = intake.hasRoom();
      lock.lock();
      try {
        if (room && fits() && !stopped) {
          running++;
          if (fits()) {
            changed.signal();
          }
          return true;
        }
        boolean unused = changed.await(room ? 1_000 : 50, TimeUnit.MILLISECONDS);
      } finally {
        lock.unlock();
      }
    }
    return false;
  }

  /** Ends a receive that brought this many messages. */
  void finished(int messages, long bytes) {
    lock.lock();
    try {
      running--;
      heldMessages.releasesWait(stopped && running > 0);
      if (messages == SqsQueue.MAX_BATCH) {
        allowed = Math.min(MAX_RECEIVES, allowed + 1);
      } else if (messages < SqsQueue.MAX_BATCH / 2) {
        allowed = Math.max(1, allowed - 1);
      }
      allowed = (int) Math.max(1, Math.min(allowed, MAX_REPLY_BYTES / Math.max(1, bytes)));
      changed.signal();
    } finally {
      lock.unlock();
    }
  }

  void reconsider() {
    lock.lock();
    try {
      if (fits()) {
        changed.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  void stop() {
    lock.lock();
    try {
      stopped = true;
      heldMessages.releasesWait(running > 0);
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  boolean stopped() {
    return stopped;
  }

  /** Also counts messages that await deletion, which pile up while deletes fail. */
  private boolean fits() {
    int expected = (running + 1) * SqsQueue.MAX_BATCH;
    return running < allowed
        && heldMessages.outCount() + expected <= maxOut
        && heldMessages.heldCount() + expected <= 2 * maxOut;
  }
}
