package dev.backstop.internal.common;

import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a consumer's threads, and reports what escapes from them. */
public final class Threads {
  private static final Logger log = LoggerFactory.getLogger(Threads.class);
  private static final ThreadFactory FOR_USER_CODE = userCodeFactory();
  private static final int LARGEST_PLATFORM_POOL = 64;

  private final String prefix;
  private final Consumer<Throwable> onCrash;
  // Threads start on demand, from whichever thread has work, so they cannot inherit it.
  private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

  /** {@code onCrash} hears of whatever escapes Backstop's own code. */
  public Threads(String consumer, Consumer<Throwable> onCrash) {
    this.prefix = "backstop-" + consumer + "-";
    this.onCrash = onCrash;
  }

  /**
   * An unstarted thread for a pool of this size. A round trip to the database costs a virtual
   * thread more CPU, so only a large pool has those.
   */
  public Thread forPool(int size, String name, Runnable body) {
    return size > LARGEST_PLATFORM_POOL ? forUserCode(name, body) : forLoop(name, body);
  }

  /** An unstarted thread for the user's code: a virtual one where those do not pin. */
  public Thread forUserCode(String name, Runnable body) {
    return make(FOR_USER_CODE, name, body);
  }

  Thread forLoop(String name, Runnable body) {
    return make(Thread::new, name, body);
  }

  String nameOf(String name) {
    return prefix + name;
  }

  /** Runs on this thread, which meanwhile passes for one of the consumer's. */
  void runBorrowed(String name, Runnable body) {
    Thread thread = Thread.currentThread();
    String ownName = thread.getName();
    ClassLoader ownLoader = thread.getContextClassLoader();
    thread.setName(nameOf(name));
    thread.setContextClassLoader(classLoader);
    try {
      runReporting(body);
    } finally {
      thread.setName(ownName);
      thread.setContextClassLoader(ownLoader);
    }
  }

  private void runReporting(Runnable body) {
    try {
      body.run();
    } catch (Throwable e) {
      onCrash.accept(e);
    }
  }

  private Thread make(ThreadFactory factory, String name, Runnable body) {
    Thread thread = factory.newThread(() -> runReporting(body));
    thread.setName(nameOf(name));
    thread.setContextClassLoader(classLoader);
    thread.setDaemon(true);
    return thread;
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
}
