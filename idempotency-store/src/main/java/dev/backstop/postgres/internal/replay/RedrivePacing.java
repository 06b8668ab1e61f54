package dev.backstop.postgres.internal.replay;

import dev.backstop.triage.Redrive.State;
import dev.backstop.triage.RedriveOptions;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decides how many messages a redrive may start, and when it ends. Does no I/O. */
final class RedrivePacing {
  /** A window starts small and widens with each success, so that a late fault spoils few. */
  private static final int MIN_WINDOW = 100;

  private static final int MAX_WINDOW = 4000;
  private static final int MAX_BATCH = 1000;
  private static final int SAMPLE = 50;
  private static final int FAILURES_TO_STOP = 10;

  /** How much unused rate may be caught up. */
  private static final Duration BURST = Duration.ofMillis(250);

  private final RedriveOptions options;
  private final long total;
  private final String failedAs;

  State state = State.RUNNING;
  long processed;
  long failed;
  long skipped;
  int inFlight;
  long sampleRan;
  long sampleFailed;
  Instant nextFeedAt = Instant.EPOCH;
  @Nullable String stoppedBecause;

  RedrivePacing(RedriveOptions options, long total) {
    this(options, total, "failed again");
  }

  private RedrivePacing(RedriveOptions options, long total, String failedAs) {
    this.options = options;
    this.total = total;
    this.failedAs = failedAs;
  }

  /** For a reprocess, whose carrier alone knows when there is nothing left. */
  static RedrivePacing withoutEnd(RedriveOptions options) {
    return new RedrivePacing(options, Long.MAX_VALUE, "failed");
  }

  long pending() {
    return total - processed - failed - skipped - inFlight;
  }

  /** Counts the results of messages that were in flight, and moves the state on. */
  void finished(long nowProcessed, long nowFailed, long nowSkipped) {
    processed += nowProcessed;
    failed += nowFailed;
    skipped += nowSkipped;
    inFlight -= Math.toIntExact(nowProcessed + nowFailed + nowSkipped);
    sampleRan += nowProcessed + nowFailed;
    sampleFailed += nowFailed;
    if (state.ended()) {
      return;
    }
    if (pending() == 0) {
      state = inFlight == 0 ? State.FINISHED : state;
    } else if (state == State.CANARY) {
      judgeCanary();
    } else {
      judgeSample();
    }
  }

  /**
   * For a redrive that was in its canary: whether that has ended it. One that is no larger than its
   * canary has finished instead of stopping, and counts only if nothing in it succeeded.
   */
  boolean canaryFailed() {
    return state == State.STOPPED || (state == State.FINISHED && failed > 0 && processed == 0);
  }

  private void judgeCanary() {
    if (failed > 0 && inFlight == 0) {
      stop("%d of the %d in the canary %s".formatted(failed, processed + failed, failedAs));
    } else if (processed >= options.canary()) {
      state = State.RUNNING;
    }
  }

  private void judgeSample() {
    if (sampleFailed >= FAILURES_TO_STOP && sampleFailed * SAMPLE >= sampleRan * FAILURES_TO_STOP) {
      stop("%d of the latest %d %s".formatted(sampleFailed, sampleRan, failedAs));
    } else if (sampleRan >= SAMPLE) {
      sampleRan = 0;
      sampleFailed = 0;
    }
  }

  private void stop(String because) {
    state = State.STOPPED;
    stoppedBecause = because;
  }

  /** How many messages may start now, if at most {@code ceiling} may be in flight. */
  int room(Instant now, int ceiling) {
    long window =
        switch (state) {
          case CANARY -> failed > 0 ? 0 : options.canary() - processed;
          case RUNNING -> Math.min(MAX_WINDOW, Math.max(MIN_WINDOW, 4 * processed));
          default -> 0;
        };
    long room = Math.min(Math.min(window, ceiling) - inFlight, Math.min(MAX_BATCH, pending()));
    if (options.rate().isPresent()) {
      double seconds = Duration.between(creditSince(now), now).toNanos() / 1e9;
      room = seconds < 0 ? 0 : Math.min(room, 1 + (long) (seconds * options.rate().getAsDouble()));
    }
    return (int) Math.max(0, room);
  }

  /** Counts a batch, of which {@code passedOver} were not fit to start. */
  void fed(Instant now, int started, int passedOver) {
    inFlight += started;
    skipped += passedOver;
    if (options.rate().isPresent()) {
      nextFeedAt =
          creditSince(now).plusNanos((long) (started * 1e9 / options.rate().getAsDouble()));
    }
    finished(0, 0, 0);
  }

  private Instant creditSince(Instant now) {
    Instant earliest = now.minus(BURST);
    return nextFeedAt.isAfter(earliest) ? nextFeedAt : earliest;
  }
}
