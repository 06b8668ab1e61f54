package dev.backstop.cli;

import dev.backstop.cli.text.ReplayWords;
import dev.backstop.cli.text.Screen;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.TriageException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a replay of any kind until it ends. */
final class ReplayWatch {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(15);

  /** What is in flight when a redrive ends may be waiting for a retry that is hours away. */
  private static final Duration LAST_MESSAGES = Duration.ofSeconds(10);

  private static final int BAR = 16;

  private final TriageCommand command;

  ReplayWatch(TriageCommand command) {
    this.command = command;
  }

  /** The words of the command that shows this replay. */
  static String show(Redrive replay) {
    return (replay.kind() == Redrive.Kind.REDRIVE ? "redrives " : "replays ") + replay.id();
  }

  /** Why a replay that has not ended is not moving, if it is not. */
  static Optional<String> holdUp(Redrive replay) {
    if (replay.state().ended()) {
      return Optional.empty();
    }
    String name = ReplayWords.name(replay);
    if (replay.liveInstances() == 0) {
      return Optional.of(
          "%s is waiting for an instance of %s: none is alive.".formatted(name, replay.consumer()));
    }
    return ReplayWords.waitsForResume(replay)
        ? Optional.of(
            "%s is waiting for %s to be resumed. It was paused: %s"
                .formatted(name, replay.consumer(), replay.pausedBecause()))
        : Optional.empty();
  }

  Redrive await(Redrive start) {
    Screen screen = command.screen();
    Redrive replay = start;
    if (replay.state() == Redrive.State.PLANNED) {
      throw CommandErrors.refused(
          "%s was never confirmed, so it will not start. Run redrive-cli %s again."
              .formatted(ReplayWords.name(replay), ReplayWords.verb(replay.kind())));
    }
    if (!replay.state().ended()) {
      screen.say(
          "Following %s %d. It goes on if you press Ctrl-C; 'cancel %d' stops it."
              .formatted(replay.kind().label(), replay.id(), replay.id()));
      screen.flush();
    }
    Optional<String> toldOf = Optional.empty();
    long loggedAt = System.nanoTime();
    long goingAt = System.nanoTime();
    while (!replay.state().ended()
        || (replay.inFlight() > 0 && !hasPassed(LAST_MESSAGES, goingAt))) {
      Optional<String> holdUp = holdUp(replay);
      if (!holdUp.equals(toldOf)) {
        holdUp.ifPresent(command::warn);
        toldOf = holdUp;
      }
      if (command.host().redraws()) {
        screen.status(progress(replay));
      } else if (hasPassed(LOG_INTERVAL, loggedAt)) {
        screen.line(progress(replay));
        screen.flush();
        loggedAt = System.nanoTime();
      }
      if (!replay.state().ended()) {
        goingAt = System.nanoTime();
      }
      replay = poll(replay);
    }
    screen.blank();
    return replay;
  }

  private Redrive poll(Redrive replay) {
    try {
      Thread.sleep(POLL.toMillis());
      return command.triage().redrive(replay.id());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw lostSight(replay, "interrupted.", e);
    } catch (TriageException e) {
      throw lostSight(replay, e.getMessage(), e);
    }
  }

  private static TriageException lostSight(Redrive replay, @Nullable String why, Exception cause) {
    return new TriageException(
        TriageException.Problem.UNAVAILABLE,
        "%s goes on; follow it with redrive-cli %s --wait. Stopped watching: %s"
            .formatted(ReplayWords.name(replay), show(replay), why),
        cause);
  }

  private static boolean hasPassed(Duration duration, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= duration.toNanos();
  }

  private static String progress(Redrive replay) {
    // The total of a range is an estimate, which the counts may pass.
    double share =
        replay.total() == 0
            ? 1
            : Math.min(1, (double) ReplayWords.reached(replay) / replay.total());
    int filled = (int) (share * BAR);
    return String.format(
        Locale.ROOT,
        "[%s%s] %3d%% %s",
        "#".repeat(filled),
        ".".repeat(BAR - filled),
        (int) (share * 100),
        ReplayWords.result(replay));
  }
}
