package dev.backstop.internal.intake;

import dev.backstop.BackstopException;
import dev.backstop.internal.commit.Committer;
import dev.backstop.internal.common.Environment;
import dev.backstop.internal.run.Admitter;
import dev.backstop.internal.run.Runner;
import dev.backstop.internal.run.Workers;
import dev.backstop.spi.Delivery;
import dev.backstop.spi.Intake;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Puts deliveries into their lanes, then admits them a batch at a time. */
public final class LiveIntake implements Intake {
  private static final int MAX_BATCH = 2_000;

  private final Environment env;
  private final Runner runner;
  private final Admitter admitter;
  private final Consumer<Throwable> onFailure;
  private final Buffer buffer;
  private final Lanes lanes;
  private final BlockingQueue<List<Delivery>> received = new LinkedBlockingQueue<>();

  /** Starts the intake thread. */
  public LiveIntake(
      Environment env,
      Runner runner,
      Admitter admitter,
      Committer committer,
      Consumer<Throwable> onFailure) {
    this.env = env;
    this.runner = runner;
    this.admitter = admitter;
    this.onFailure = onFailure;
    this.buffer = new Buffer(env.settings().capacity());
    this.lanes = new Lanes(env, runner, committer, buffer);
    env.threads().loop("intake", this::admitNext);
  }

  @Override
  public String consumer() {
    return env.settings().name();
  }

  @Override
  public int concurrency() {
    return env.settings().capacity().concurrency();
  }

  @Override
  public MeterRegistry meterRegistry() {
    return env.settings().meterRegistry();
  }

  @Override
  public boolean hasRoom() {
    return buffer.hasRoom() && env.brakes().mayReceive();
  }

  @Override
  public void onRoom(Runnable listener) {
    buffer.onRoom(listener);
  }

  @Override
  public void accept(List<? extends Delivery> deliveries) {
    long size = 0;
    for (Delivery delivery : deliveries) {
      size += delivery.message().size();
    }
    buffer.add(deliveries.size(), size);
    received.add(List.copyOf(deliveries));
  }

  @Override
  public void releaseRevoked() {
    runner.workers().forEach(Workers::sweep);
  }

  @Override
  public void fail(BackstopException reason) {
    onFailure.accept(reason);
  }

  /** Tells the receiver that a pause may have ended. */
  public void announceRoom() {
    buffer.announceRoom();
  }

  /** How many deliveries have not ended. */
  public int inFlight() {
    return buffer.count();
  }

  private void admitNext() throws InterruptedException {
    List<LiveJob> jobs = new ArrayList<>();
    List<Delivery> batch = received.poll(1, TimeUnit.SECONDS);
    while (batch != null) {
      for (Delivery delivery : batch) {
        jobs.add(new LiveJob(env, lanes, delivery));
      }
      batch = jobs.size() < MAX_BATCH ? received.poll() : null;
    }
    lanes.join(jobs);
    List<LiveJob> toDecode = new ArrayList<>(jobs.size());
    List<UUID> keyHashes = new ArrayList<>(jobs.size());
    for (LiveJob job : jobs) {
      if (!job.delivery.suspect() && !job.abandoned()) {
        toDecode.add(job);
        keyHashes.add(job.keyHash);
      }
    }
    lanes.admitted(jobs, admitter.admit(toDecode, keyHashes));
  }
}
