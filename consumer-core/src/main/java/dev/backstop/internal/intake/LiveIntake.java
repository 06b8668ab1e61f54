package dev.backstop.internal.intake;

import dev.backstop.BackstopException;
import dev.backstop.Ordering;
import dev.backstop.internal.common.Pauses;
import dev.backstop.internal.common.Settings;
import dev.backstop.internal.run.Admitter;
import dev.backstop.internal.run.HandlerThreads;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.Intake;
import dev.backstop.spi.PlainSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Puts deliveries into their lanes, then admits them a batch at a time. */
public final class LiveIntake implements Intake {
  private static final int MAX_BATCH = 2_000;

  private final Settings<?> settings;
  private final Hashes hashes;
  private final Pauses pauses;
  private final InFlight inFlight;
  private final Lanes lanes;
  private final Admitter admitter;
  private final HandlerThreads handlers;
  private final Consumer<Throwable> onFailure;
  private final BlockingQueue<List<Delivery>> received = new LinkedBlockingQueue<>();
  private long positions;

  /** An intake that keeps what it is given until {@link #admitNext()} is called. */
  public LiveIntake(
      Settings<?> settings,
      Hashes hashes,
      Pauses pauses,
      InFlight inFlight,
      Lanes lanes,
      Admitter admitter,
      HandlerThreads handlers,
      Consumer<Throwable> onFailure) {
    this.settings = settings;
    this.hashes = hashes;
    this.pauses = pauses;
    this.inFlight = inFlight;
    this.lanes = lanes;
    this.admitter = admitter;
    this.handlers = handlers;
    this.onFailure = onFailure;
  }

  @Override
  public String consumer() {
    return settings.name();
  }

  @Override
  public int concurrency() {
    int together =
        settings.code().handling() instanceof Settings.Batching<?> batching
            ? batching.maxSize()
            : settings.get(PlainSettings.MESSAGES_PER_TRANSACTION);
    long wanted = together == 1 ? 1 : 2L * together;
    return (int) Math.min(Integer.MAX_VALUE, Math.max(settings.capacity().concurrency(), wanted));
  }

  @Override
  public MeterRegistry meterRegistry() {
    return settings.meterRegistry();
  }

  @Override
  public boolean hasRoom() {
    return inFlight.hasRoom() && pauses.mayReceive();
  }

  @Override
  public void onRoom(Runnable listener) {
    inFlight.onRoom(listener);
  }

  @Override
  public void accept(List<? extends Delivery> deliveries) {
    long size = 0;
    for (Delivery delivery : deliveries) {
      size += delivery.message().footprint();
    }
    inFlight.add(deliveries.size(), size);
    received.add(List.copyOf(deliveries));
  }

  @Override
  public void releaseRevoked() {
    handlers.sweep();
  }

  @Override
  public void fail(BackstopException reason) {
    onFailure.accept(reason);
  }

  /** Admits what has been received, or waits a second for something. For one thread. */
  public void admitNext() throws InterruptedException {
    Ordering ordering = settings.registration().ordering();
    List<LiveJob> jobs = new ArrayList<>();
    List<Delivery> batch = received.poll(1, TimeUnit.SECONDS);
    while (batch != null) {
      for (Delivery delivery : batch) {
        jobs.add(
            new LiveJob(
                delivery, hashes.live(delivery.message(), ordering), positions++, lanes, pauses));
      }
      batch = jobs.size() < MAX_BATCH ? received.poll() : null;
    }
    lanes.join(jobs);
    List<LiveJob> toDecode = new ArrayList<>(jobs.size());
    Set<UUID> keyHashes = new HashSet<>();
    for (LiveJob job : jobs) {
      if (!job.delivery.suspect() && !job.abandoned()) {
        toDecode.add(job);
        keyHashes.add(job.message().keyHash());
      }
    }
    lanes.admitted(jobs, admitter.admit(toDecode, keyHashes));
  }
}
