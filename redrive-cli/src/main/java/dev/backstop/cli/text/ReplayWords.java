package dev.backstop.cli.text;

import dev.backstop.triage.Reconciliation;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Rehearsal;
import dev.backstop.triage.Standing;
import dev.backstop.triage.Unprocessed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What commands and pages alike say of the kinds of replay. */
public final class ReplayWords {
  /** For before a reprocess is confirmed or cancelled. */
  public static final String MUST_FINISH =
      "If it is cancelled or stops itself, the keys that it has reached are left on an older message"
          + " until another reprocess finishes.";

  /** For a reprocess that was cancelled or stopped itself. */
  public static final String LEFT_ON_OLDER =
      "The keys that it reached are left on an older message, so their rows may be out of date. They"
          + " stay so until another reprocess of the same range finishes.";

  /** For a reprocess that finished with failures. */
  public static final String FAILED_ON_OLDER =
      "A key with a message that failed may be left on an older one, until another reprocess of it"
          + " succeeds.";

  /** For before the dead letters of a repair are approved. */
  public static final String REPAIR_RISKS =
      "Their calls may have been made before the commit was lost, and a redrive makes them again."
          + " Later messages of their keys may have been applied.";

  /** For a rehearsal in which some passed. */
  public static final String PASS_CLEARS_NO_RISK = "Any that were unsafe stay so.";

  /** For a reconciliation that ended early. */
  public static final String PROVES_NOTHING =
      "It did not finish, so it proves nothing. The counts cover only what it read.";

  /** What a kind calls the counts of a {@link Redrive}. Each can follow a number. */
  public record Counts(String processed, String failed, String skipped) {}

  private ReplayWords() {}

  /** Such as {@code Rehearsal 7}. */
  public static String name(Redrive replay) {
    String kind = replay.kind().label();
    return Character.toUpperCase(kind.charAt(0)) + kind.substring(1) + " " + replay.id();
  }

  /** The command that orders one, which is also its page in the console. */
  public static String verb(Redrive.Kind kind) {
    return switch (kind) {
      case REDRIVE -> "redrive";
      case REHEARSAL -> "rehearse";
      case RECONCILIATION -> "reconcile";
      case REPROCESS -> "reprocess";
    };
  }

  /** The names of its counts. */
  public static Counts counts(Redrive.Kind kind) {
    return switch (kind) {
      case REDRIVE -> new Counts("processed", "failed again", "skipped");
      case REHEARSAL -> new Counts("would succeed", "would fail", "inconclusive");
      case RECONCILIATION -> new Counts("checked", "missing", "skipped");
      case REPROCESS -> new Counts("reprocessed", "failed", "skipped");
    };
  }

  /** Such as {@code 4,180 would succeed, 20 would fail}, without the zeros after the first. */
  public static String result(Redrive replay) {
    Counts names = counts(replay.kind());
    return HumanFormat.number(replay.processed())
        + " "
        + names.processed()
        + unlessZero(replay.failed(), names.failed())
        + unlessZero(replay.skipped(), names.skipped());
  }

  private static String unlessZero(long count, String name) {
    return count == 0 ? "" : ", " + HumanFormat.number(count) + " " + name;
  }

  /** What became of one message, such as {@code inconclusive}. */
  public static String result(Redrive.Kind kind, Unprocessed message) {
    return kind == Redrive.Kind.REHEARSAL && message.result() == Unprocessed.Result.SKIPPED
        ? "inconclusive"
        : message.result().label();
  }

  /** How many have had their turn. */
  public static long reached(Redrive replay) {
    return replay.processed() + replay.failed() + replay.skipped();
  }

  /** Whether it waits for its consumer to be resumed, which a reconciliation never does. */
  public static boolean waitsForResume(Redrive replay) {
    return replay.pausedBecause() != null && replay.kind() != Redrive.Kind.RECONCILIATION;
  }

  /** Whether it was cancelled or stopped itself. */
  public static boolean endedEarly(Redrive replay) {
    return replay.state().ended() && replay.state() != Redrive.State.FINISHED;
  }

  /**
   * Of replays listed newest first, a warning for each consumer whose last reprocess ended early.
   */
  public static List<String> unfinishedReprocesses(List<Redrive> replays) {
    Map<String, Redrive> last = new LinkedHashMap<>();
    replays.stream()
        .filter(replay -> replay.kind() == Redrive.Kind.REPROCESS)
        .forEach(replay -> last.putIfAbsent(replay.consumer(), replay));
    return last.values().stream()
        .filter(ReplayWords::endedEarly)
        .map(
            replay ->
                "%s of %s did not finish. %s"
                    .formatted(name(replay), replay.consumer(), LEFT_ON_OLDER))
        .toList();
  }

  /** Whether {@code autoRedrive} ordered it. */
  public static boolean isAutomatic(Redrive replay) {
    return replay.operator().equals("backstop");
  }

  /** What its filter says of one thing, such as {@code cause} or {@code since}, if anything. */
  public static Optional<String> filterValue(Redrive replay, String name) {
    return Stream.of(replay.filter().split(" ", -1))
        .filter(word -> word.startsWith(name + "="))
        .findFirst()
        .map(word -> word.substring(name.length() + 1));
  }

  /** Whether a reprocess was ordered with publishing. */
  public static boolean publishes(Redrive reprocess) {
    return reprocess.filter().endsWith(" publish");
  }

  /** What a reprocess publishes. */
  public static String published(boolean publishes) {
    return publishes ? "what the handler publishes is sent again, under new ids" : "nothing";
  }

  /** The version that runs it, for a person. */
  public static String version(@Nullable String version) {
    return version == null ? "not named" : version;
  }

  /** Such as {@code 4,180 rows inserted, 12 updated}. */
  public static String writes(Rehearsal.TableWrites table) {
    List<String> parts = new ArrayList<>();
    BiConsumer<Long, String> add =
        (rows, verb) -> {
          if (rows > 0) {
            parts.add(
                (parts.isEmpty() ? HumanFormat.count(rows, "row") : HumanFormat.number(rows))
                    + " "
                    + verb);
          }
        };
    add.accept(table.inserted(), "inserted");
    add.accept(table.updated(), "updated");
    add.accept(table.deleted(), "deleted");
    return String.join(", ", parts);
  }

  /** Says how many a rehearsal has cleared of the need for a fix. */
  public static String fixed(long count) {
    return HumanFormat.number(count)
        + (count == 1 ? " no longer needs" : " no longer need")
        + " a fix.";
  }

  /** The times that a reconciliation reads between. */
  public static String range(Reconciliation account) {
    Instant until = account.until();
    return HumanFormat.time(account.since())
        + " to "
        + HumanFormat.time(until != null ? until : account.progress().startedAt());
  }

  /** What it means for a record to stand so, as a clause. */
  public static String meaning(Standing standing) {
    return switch (standing) {
      case DONE -> "its writes have committed";
      case PARKED -> "stored, and waiting to run";
      case DEAD -> "a dead letter";
      case DISCARDED -> "discarded or erased";
      case EXPIRED -> "too old to run";
      case IGNORED -> "not wanted by the decoder or the handler";
      case PENDING -> "the consumer will still get it";
      case UNVERIFIABLE -> "no trace, but too old or unreadable to tell";
      case MISSING -> "acknowledged, and the store has no trace of it";
    };
  }

  /** What a finished reconciliation shows, in whole sentences. */
  public static String conclusion(Reconciliation account) {
    long missing = account.count(Standing.MISSING);
    long unverifiable = account.count(Standing.UNVERIFIABLE);
    long records = account.counts().values().stream().mapToLong(Long::longValue).sum();
    if (records == 0) {
      return "The range holds no records.";
    }
    if (missing + unverifiable == 0) {
      return records == 1
          ? "The one record is accounted for."
          : "All %s records are accounted for.".formatted(HumanFormat.number(records));
    }
    return "%s of %s %s missing.%s"
        .formatted(
            missing == 0 ? "None" : HumanFormat.number(missing),
            HumanFormat.count(records, "record"),
            missing > 1 ? "are" : "is",
            unverifiable == 0
                ? ""
                : " " + HumanFormat.number(unverifiable) + " cannot be verified.");
  }
}
