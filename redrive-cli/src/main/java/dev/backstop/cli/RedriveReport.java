package dev.backstop.cli;

import dev.backstop.cli.text.HumanFormat;
import dev.backstop.cli.text.Screen;
import dev.backstop.cli.text.Style;
import dev.backstop.cli.text.Table;
import dev.backstop.cli.text.Text;
import dev.backstop.triage.Page;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.TriageException;
import dev.backstop.triage.Unprocessed;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a redrive and says how it went. */
final class RedriveReport {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(15);

  /** What is in flight when a redrive ends may be waiting for a retry that is hours away. */
  private static final Duration LAST_MESSAGES = Duration.ofSeconds(10);

  private static final int BAR = 16;
  private static final int FIRST_FEW = 10;

  private final TriageCommand command;

  RedriveReport(TriageCommand command) {
    this.command = command;
  }

  static int exitCode(Redrive redrive) {
    return redrive.state() == Redrive.State.FINISHED && redrive.failed() == 0
        ? ExitCode.OK
        : ExitCode.REDRIVE_INCOMPLETE;
  }

  Redrive await(Redrive start) {
    Screen screen = command.screen();
    Redrive redrive = start;
    if (redrive.state() == Redrive.State.PLANNED) {
      throw CommandErrors.refused(
          "Redrive %d was never confirmed, so it will not start. Run redrive-cli redrive again."
              .formatted(redrive.id()));
    }
    if (!redrive.state().ended()) {
      screen.say(
          "Following redrive %d. It goes on if you press Ctrl-C; 'cancel %d' stops it."
              .formatted(redrive.id(), redrive.id()));
      screen.flush();
    }
    Optional<String> toldOf = Optional.empty();
    long loggedAt = System.nanoTime();
    long goingAt = System.nanoTime();
    while (!redrive.state().ended()
        || (redrive.inFlight() > 0 && !hasPassed(LAST_MESSAGES, goingAt))) {
      Optional<String> holdUp = holdUp(redrive);
      if (!holdUp.equals(toldOf)) {
        holdUp.ifPresent(command::warn);
        toldOf = holdUp;
      }
      if (command.host().redraws()) {
        screen.status(progress(redrive));
      } else if (hasPassed(LOG_INTERVAL, loggedAt)) {
        screen.line(progress(redrive));
        screen.flush();
        loggedAt = System.nanoTime();
      }
      if (!redrive.state().ended()) {
        goingAt = System.nanoTime();
      }
      redrive = poll(redrive.id());
    }
    screen.blank();
    return redrive;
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
        "Redrive %d goes on; follow it with redrive-cli redrives %d --wait. Stopped watching: %s"
            .formatted(id, id, why),
        cause);
  }

  private static boolean hasPassed(Duration duration, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= duration.toNanos();
  }

  private static Optional<String> holdUp(Redrive redrive) {
    if (redrive.state().ended()) {
      return Optional.empty();
    }
    if (redrive.liveInstances() == 0) {
      return Optional.of(
          "Redrive %d is waiting for an instance of %s: none is alive."
              .formatted(redrive.id(), redrive.consumer()));
    }
    return Optional.ofNullable(redrive.pausedBecause())
        .map(
            why ->
                "Redrive %d is waiting for %s to be resumed. It was paused: %s"
                    .formatted(redrive.id(), redrive.consumer(), why));
  }

  private static String progress(Redrive redrive) {
    long done = redrive.processed() + redrive.failed() + redrive.skipped();
    double share = redrive.total() == 0 ? 1 : (double) done / redrive.total();
    int filled = (int) (share * BAR);
    return String.format(
        Locale.ROOT,
        "[%s%s] %3d%% %,d processed, %,d failed again, %,d skipped",
        "#".repeat(filled),
        ".".repeat(BAR - filled),
        (int) (share * 100),
        redrive.processed(),
        redrive.failed(),
        redrive.skipped());
  }

  void print(Redrive redrive) {
    Screen screen = command.screen();
    Instant end = redrive.endedAt();
    Style style =
        !redrive.state().ended()
            ? Style.STRONG
            : exitCode(redrive) == ExitCode.OK ? Style.GOOD : Style.BAD;
    Duration took = end == null ? Duration.ZERO : Duration.between(redrive.startedAt(), end);
    screen.say(
        style,
        "Redrive %d of %s: %s%s"
            .formatted(
                redrive.id(),
                redrive.consumer(),
                redrive.state().label(),
                took.toSeconds() < 1 ? "" : " after " + HumanFormat.duration(took)));
    if (redrive.stoppedBecause() != null) {
      screen.say("Why: " + redrive.stoppedBecause());
    }
    int width = HumanFormat.number(redrive.total()).length();
    printCount(width, redrive.processed(), "processed");
    printCount(width, redrive.failed(), "failed again");
    printCount(width, redrive.skipped(), "skipped");
    if (redrive.inFlight() > 0) {
      printCount(width, redrive.inFlight(), "in flight, or waiting for a retry");
    }
    if (redrive.pending() > 0) {
      printCount(
          width,
          redrive.pending(),
          redrive.state().ended() ? "not reached: still dead letters, untouched" : "to go");
    }
    if (redrive.failed() + redrive.skipped() > 0) {
      screen.blank();
      printUnprocessed(redrive.id(), command.triage().unprocessed(redrive.id(), 0, FIRST_FEW));
    }
    holdUp(redrive).ifPresent(command::warn);
    if (!redrive.state().ended()) {
      command.next("To follow it", "redrives " + redrive.id(), "--wait");
    } else {
      command.next(
          redrive.failed() > 0 ? "To see why they failed" : "To see what is left",
          "causes",
          Text.option("--consumer", redrive.consumer()));
    }
  }

  void printUnprocessed(long redriveId, Page<Unprocessed> page) {
    if (page.items().isEmpty()) {
      command
          .screen()
          .say("No failed or skipped message is on record. The list is kept for one retention.");
      return;
    }
    command
        .screen()
        .table(
            new Table<>(page.items())
                .right("ID", message -> Long.toString(message.id()))
                .text("RESULT", message -> message.result().label())
                .prose("REASON", Unprocessed::reason));
    page.next()
        .ifPresent(
            last ->
                command.next(
                    "For more", "redrives " + redriveId, "--unprocessed", "--after " + last));
  }

  private void printCount(int width, long count, String meaning) {
    String number = HumanFormat.number(count);
    command
        .screen()
        .line(" ".repeat(2 + Math.max(0, width - number.length())) + number + "  " + meaning);
  }
}
