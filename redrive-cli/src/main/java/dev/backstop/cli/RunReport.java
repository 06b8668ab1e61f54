package dev.backstop.cli;

import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Text;
import dev.backstop.cli.text.Words;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.TriageException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a redrive and says how it went. */
final class RunReport {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(15);

  /** What is in flight when a run ends may be waiting for a retry that is hours away. */
  private static final Duration LAST_MESSAGES = Duration.ofSeconds(10);

  private static final int BAR = 16;

  private final TriageCommand command;

  RunReport(TriageCommand command) {
    this.command = command;
  }

  static int exitCode(Redrive run) {
    return run.state() == Redrive.State.FINISHED && run.failed() == 0
        ? ExitCode.OK
        : ExitCode.REDRIVE_INCOMPLETE;
  }

  Redrive await(Redrive start) {
    Screen screen = command.screen();
    Redrive run = start;
    if (run.state() == Redrive.State.PLANNED) {
      throw Errors.refused(
          "Run %d was never confirmed, so it will not start. Run redrive-cli redrive again."
              .formatted(run.id()));
    }
    if (!run.state().ended()) {
      screen.say(
          "Following run %d. It goes on if you press Ctrl-C; 'cancel %d' stops it."
              .formatted(run.id(), run.id()));
      screen.flush();
    }
    Optional<String> toldOf = Optional.empty();
    long loggedAt = System.nanoTime();
    long goingAt = System.nanoTime();
    while (!run.state().ended() || (run.inFlight() > 0 && !hasPassed(LAST_MESSAGES, goingAt))) {
      Optional<String> holdUp = holdUp(run);
      if (!holdUp.equals(toldOf)) {
        holdUp.ifPresent(command::warn);
        toldOf = holdUp;
      }
      if (command.host().redraws()) {
        screen.status(progress(run));
      } else if (hasPassed(LOG_INTERVAL, loggedAt)) {
        screen.line(progress(run));
        screen.flush();
        loggedAt = System.nanoTime();
      }
      if (!run.state().ended()) {
        goingAt = System.nanoTime();
      }
      run = poll(run.id());
    }
    screen.blank();
    return run;
  }

  private Redrive poll(long id) {
    try {
      Thread.sleep(POLL.toMillis());
      return command.triage().redrive(id);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw lostSight(id, "interrupted.", e);
    } catch (TriageException e) {
      throw lostSight(id, e.getMessage(), e);
    }
  }

  private static TriageException lostSight(long id, @Nullable String why, Exception cause) {
    return new TriageException(
        TriageException.Problem.UNAVAILABLE,
        "Run %d goes on; follow it with redrive-cli runs %d --wait. Stopped watching: %s"
            .formatted(id, id, why),
        cause);
  }

  private static boolean hasPassed(Duration duration, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= duration.toNanos();
  }

  private static Optional<String> holdUp(Redrive run) {
    if (run.state().ended()) {
      return Optional.empty();
    }
    if (run.liveInstances() == 0) {
      return Optional.of(
          "Run %d is waiting for an instance of %s: none is alive."
              .formatted(run.id(), run.consumer()));
    }
    return Optional.ofNullable(run.pausedBecause())
        .map(
            why ->
                "Run %d is waiting for %s to be resumed. It was paused: %s"
                    .formatted(run.id(), run.consumer(), why));
  }

  private static String progress(Redrive run) {
    long done = run.processed() + run.failed() + run.skipped();
    double share = run.total() == 0 ? 1 : (double) done / run.total();
    int filled = (int) (share * BAR);
    return String.format(
        Locale.ROOT,
        "[%s%s] %3d%% %,d processed, %,d failed again, %,d skipped",
        "#".repeat(filled),
        ".".repeat(BAR - filled),
        (int) (share * 100),
        run.processed(),
        run.failed(),
        run.skipped());
  }

  void print(Redrive run) {
    Screen screen = command.screen();
    Instant end = run.endedAt();
    Style style =
        !run.state().ended() ? Style.STRONG : exitCode(run) == ExitCode.OK ? Style.GOOD : Style.BAD;
    Duration took = end == null ? Duration.ZERO : Duration.between(run.startedAt(), end);
    screen.say(
        style,
        "Run %d of %s: %s%s"
            .formatted(
                run.id(),
                run.consumer(),
                run.state().label(),
                took.toSeconds() < 1 ? "" : " after " + Words.duration(took)));
    if (run.stoppedBecause() != null) {
      screen.say("Why: " + run.stoppedBecause());
    }
    int width = Words.number(run.total()).length();
    printCount(width, run.processed(), "processed");
    printCount(width, run.failed(), "failed again");
    printCount(
        width,
        run.skipped(),
        run.skipped() == 0 ? "skipped" : "skipped: no longer safe, or no longer dead letters");
    if (run.inFlight() > 0) {
      printCount(width, run.inFlight(), "in flight, or waiting for a retry");
    }
    if (run.pending() > 0) {
      printCount(
          width,
          run.pending(),
          run.state().ended() ? "not reached: still dead letters, untouched" : "to go");
    }
    holdUp(run).ifPresent(command::warn);
    if (!run.state().ended()) {
      command.next("To follow it", "runs " + run.id(), "--wait");
    } else {
      command.next(
          run.failed() > 0 ? "To see why they failed" : "To see what is left",
          "causes",
          Text.option("--consumer", run.consumer()));
    }
  }

  private void printCount(int width, long count, String meaning) {
    String number = Words.number(count);
    command
        .screen()
        .line(" ".repeat(2 + Math.max(0, width - number.length())) + number + "  " + meaning);
  }
}
