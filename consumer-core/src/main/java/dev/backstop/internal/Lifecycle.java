package dev.backstop.internal;

import dev.backstop.BackstopException;
import dev.backstop.ConsumerHealth;
import dev.backstop.internal.common.NanoClock;
import dev.backstop.internal.common.Settings;
import dev.backstop.spi.ConsumerStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a consumer once, and stops it once, whoever asks first. */
public final class Lifecycle {
  private static final Logger log = LoggerFactory.getLogger(Lifecycle.class);

  private final Settings<?> settings;
  private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final AtomicBoolean started = new AtomicBoolean();
  private final AtomicReference<@Nullable BackstopException> failure = new AtomicReference<>();
  private volatile @Nullable Engine engine;

  /** A consumer that has not started. */
  public Lifecycle(Settings<?> settings) {
    this.settings = settings;
  }

  /** Starts consuming. */
  public void start() {
    if (started.getAndSet(true)) {
      throw new IllegalStateException(
          "consumer " + settings.name() + " was already started or closed; build a new one");
    }
    Engine running;
    try {
      ConsumerStore store = settings.store().register(settings.registration());
      running = new Engine(settings, store, NanoClock.SYSTEM, this::fail);
      running.start();
    } catch (RuntimeException | Error e) {
      stopped.complete(null);
      throw e;
    }
    engine = running;
    // The one thread that keeps the JVM alive. Stopping happens here, away from callers'
    // interrupts.
    Thread keeper = new Thread(() -> keep(running), "backstop-" + settings.name());
    keeper.setDaemon(false);
    keeper.start();
    log.info("Consumer {} has started.", settings.name());
  }

  /** Starts, and blocks until it has stopped. */
  public void run() {
    Thread hook = new Thread(this::stop, "backstop-" + settings.name() + "-shutdown");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      start();
      stopped.get();
    } catch (InterruptedException e) {
      stop();
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw new IllegalStateException("stopping never fails", e);
    } finally {
      removeHook(hook);
    }
    BackstopException reason = failure.get();
    if (reason != null) {
      throw reason;
    }
  }

  /** Drains, and returns when it has stopped. */
  public void stop() {
    stopAsked.complete(null);
    if (!started.getAndSet(true)) {
      stopped.complete(null);
    }
    stopped.join();
  }

  /** How it is doing. */
  public ConsumerHealth health() {
    BackstopException reason = failure.get();
    Engine running = engine;
    if (reason != null) {
      return new ConsumerHealth(false, false, String.valueOf(reason.getMessage()));
    } else if (stopAsked.isDone() || stopped.isDone()) {
      return new ConsumerHealth(true, false, stopped.isDone() ? "stopped" : "stopping");
    }
    return running == null ? new ConsumerHealth(true, false, "not started") : running.health();
  }

  private void keep(Engine running) {
    try {
      stopAsked.join();
      running.stop();
      log.info("Consumer {} has stopped.", settings.name());
    } finally {
      stopped.complete(null);
    }
  }

  private void fail(Throwable cause) {
    if (stopped.isDone()) {
      log.debug("A thread of consumer {} failed after it had stopped", settings.name(), cause);
      return;
    }
    BackstopException reason =
        cause instanceof BackstopException known
            ? known
            : new BackstopException(
                "Consumer "
                    + settings.name()
                    + " stopped on an internal "
                    + cause.getClass().getName()
                    + ". Nothing is lost; restart it.",
                cause);
    if (failure.compareAndSet(null, reason)) {
      stopAsked.complete(null);
      log.error("Consumer {} cannot go on, and is stopping.", settings.name(), reason);
    }
  }

  private static void removeHook(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The JVM is exiting, and the hook is what stopped us.
    }
  }
}
