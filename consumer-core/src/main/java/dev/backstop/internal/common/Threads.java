package dev.backstop.internal.common;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a consumer's threads, notices one that is stuck or has died, and ends them all. */
public final class Threads {
  private static final Logger log = LoggerFactory.getLogger(Threads.class);
  private static final ThreadFactory FOR_USER_CODE = userCodeFactory();

  private final String prefix;
  private final Consumer<Throwable> onCrash;
  private final List<Loop> loops = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  /** One turn of a loop. It must return within seconds when it has nothing to do. */
  @FunctionalInterface
  public interface Turn {
    /** Does one round of work, or waits for some. */
    void take() throws InterruptedException;
  }

  /** {@code onCrash} hears of whatever escapes Backstop's own code. */
  public Threads(String consumer, Consumer<Throwable> onCrash) {
    this.prefix = "backstop-" + consumer + "-";
    this.onCrash = onCrash;
  }

  /** Repeats the turn on a thread of its own, until {@link #close()} interrupts it. */
  public void loop(String name, Turn turn) {
    Loop loop = new Loop(name, turn);
    loops.add(loop);
    loop.thread.start();
  }

  /** An unstarted thread for handlers and decoders: a virtual one where those do not pin. */
  public Thread forUserCode(String name, Runnable body) {
    Thread thread = FOR_USER_CODE.newThread(() -> guarded(body));
    thread.setName(prefix + name);
    thread.setDaemon(true);
    return thread;
  }

  /** The name of a loop that has been in one turn for longer than this. */
  public Optional<String> stuckFor(Duration limit) {
    long now = System.nanoTime();
    return loops.stream()
        .filter(loop -> now - loop.turnBegan > limit.toNanos())
        .map(loop -> loop.thread.getName())
        .findFirst();
  }

  /** Ends the loops, waiting briefly for those that are in a call. */
  public void close() {
    closed = true;
    loops.forEach(loop -> loop.thread.interrupt());
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);
    try {
      for (Loop loop : loops) {
        TimeUnit.NANOSECONDS.timedJoin(loop.thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void guarded(Runnable body) {
    try {
      body.run();
    } catch (Throwable e) {
      if (closed) {
        log.debug("A thread failed while its consumer was closing", e);
      } else {
        onCrash.accept(e);
      }
    }
  }

  private static ThreadFactory userCodeFactory() {
    if (Runtime.version().feature() >= 24) {
      try {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory)
            Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
      } catch (ReflectiveOperationException e) {
        log.warn("Virtual threads are not available; handlers run on platform threads", e);
      }
    }
    return Thread::new;
  }

  private final class Loop {
    final Thread thread;
    volatile long turnBegan = System.nanoTime();

    Loop(String name, Turn turn) {
      this.thread = new Thread(() -> guarded(() -> repeat(turn)), prefix + name);
      thread.setDaemon(true);
    }

    private void repeat(Turn turn) {
      try {
        while (!closed) {
          turnBegan = System.nanoTime();
          turn.take();
        }
      } catch (InterruptedException e) {
        if (!closed) {
          throw new IllegalStateException(thread.getName() + " was interrupted", e);
        }
      }
    }
  }
}
