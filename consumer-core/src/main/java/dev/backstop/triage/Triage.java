package dev.backstop.triage;

import dev.backstop.Origin;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dead letters of every consumer in a store, whether or not one is running. Reached as
 * {@code store.triage()}; changes go through {@link #as(String)}.
 *
 * <p>Thread-safe. Every method here works for a read-only database role, in memory that does not
 * grow with the number of dead letters unless it says so, and may throw {@link TriageException}.
 */
public interface Triage {
  /** The most that one page of {@link #list}, {@link #redrives} or {@link #audit} may hold. */
  int MAX_PAGE = 10_000;

  /** Every consumer that has started and is not retired, by name. */
  List<ConsumerStatus> status();

  /** Every consumer's dead letters, by its name. Cheaper than {@link #status}: for alerts. */
  List<Depth> depth();

  /** Counts the matching dead letters, to show a person what a change would touch. */
  Tally tally(Filter filter);

  /**
   * What a change by filter would touch now.
   *
   * @param risk that of an {@link Action#APPROVE}; otherwise null
   */
  default ChangePreview preview(Action change, Filter filter, @Nullable Risk risk) {
    throw new UnsupportedOperationException("preview");
  }

  /**
   * Stands for one dead letter as it is now, for {@link Operator#onlyIfUnchanged}. Take it before
   * reading what to show, so that it is never the newer of the two.
   */
  default String fingerprint(long id) {
    throw new UnsupportedOperationException("fingerprint");
  }

  /** Like {@link #fingerprint}, for whether and why a consumer is paused. */
  default String fingerprintOfPause(String consumer) {
    throw new UnsupportedOperationException("fingerprintOfPause");
  }

  /** The causes of the matching dead letters, the most frequent first. */
  List<Cause> causes(Filter filter);

  /**
   * When the matching dead letters failed, over the {@code window} that ends now.
   *
   * @param buckets from 1 to 1,000
   */
  Trend trend(Filter filter, Duration window, int buckets);

  /**
   * One page of the matching dead letters, in the order of their ids.
   *
   * @param after zero for the first page, then the last page's {@link Page#next()}
   */
  Page<DeadLetter> list(Filter filter, long after, int limit);

  /** Passes every matching dead letter to {@code action}, in the order of their ids. */
  default void forEach(Filter filter, Consumer<DeadLetter> action) {
    OptionalLong after = OptionalLong.of(0);
    while (after.isPresent()) {
      Page<DeadLetter> page = list(filter, after.getAsLong(), 1000);
      page.items().forEach(action);
      after = page.next();
    }
  }

  /** Everything about one dead letter but its payload. */
  Details show(long id);

  /** One dead letter's payload. Call {@link Operator#recordViewing} before a person sees it. */
  Payload payload(long id);

  /**
   * One page of the matching parked messages, in the order of their ids. They have no verdict, so a
   * filter with one is refused.
   *
   * @param after zero for the first page, then the last page's {@link Page#next()}
   */
  default Page<ParkedMessage> listParked(Filter filter, long after, int limit) {
    throw new UnsupportedOperationException("listParked");
  }

  /** Counts the matching parked messages, in all and by cause. Holds 8 bytes for each. */
  default ParkedTally tallyParked(Filter filter) {
    throw new UnsupportedOperationException("tallyParked");
  }

  /** Everything about one parked message; empty if no message with this id is parked. */
  default Optional<ParkedDetails> showParked(long id) {
    throw new UnsupportedOperationException("showParked");
  }

  /**
   * What became of a message, in time that does not grow with the number that are stored.
   *
   * @param consumer null to ask every one
   * @return one answer for each consumer, by its name
   */
  default List<Found> find(@Nullable String consumer, Search search) {
    throw new UnsupportedOperationException("find");
  }

  /**
   * Runs the editor on each matching dead letter, and keeps the results for {@link
   * Operator#edit(EditPreview, String)}. Changes nothing.
   */
  default EditPreview previewEdit(Filter filter, PayloadEditor editor) {
    throw new UnsupportedOperationException("previewEdit");
  }

  /** The edits of one dead letter, even a gone one unless it was erased, the newest first. */
  default List<Edit> editsOf(long id) {
    throw new UnsupportedOperationException("editsOf");
  }

  /** The same triage, which reports its searches for a {@link Filter#where(String)}. */
  default Triage reportingTo(ScanProgress progress) {
    throw new UnsupportedOperationException("reportingTo");
  }

  /** Like {@link #export}, for parked messages. An import makes dead letters of them. */
  default long exportParked(Filter filter, OutputStream out) throws IOException {
    throw new UnsupportedOperationException("exportParked");
  }

  /**
   * Writes the matching dead letters, payloads included, as UTF-8 JSON Lines that {@link
   * Operator#importFile} reads. Flushes {@code out} and leaves it open. Records nothing: for a
   * person, use {@link Operator#export}.
   *
   * @return how many it wrote
   */
  long export(Filter filter, OutputStream out) throws IOException;

  /** What {@link Operator#plan} would select now. Changes nothing. */
  Plan dryRun(Filter filter, RedriveOptions options);

  /** A redrive or any other replay, and its progress. Cheap enough to poll. */
  Redrive redrive(long id);

  /** What a rehearsal has found. It is forgotten a retention after it has ended. */
  default Rehearsal rehearsal(long id) {
    throw new UnsupportedOperationException("rehearsal");
  }

  /** What a reconciliation has found. */
  default Reconciliation reconciliation(long id) {
    throw new UnsupportedOperationException("reconciliation");
  }

  /**
   * One page of the records that a reconciliation found missing, in the order of reading. They are
   * forgotten a retention after it has ended.
   *
   * @param after zero for the first page, then the last page's {@link Page#next()}
   */
  default Page<Origin> missing(long reconciliationId, long after, int limit) {
    throw new UnsupportedOperationException("missing");
  }

  /** The kinds of replay that the consumer's live instances could carry out now. */
  default Set<Redrive.Kind> possibleReplays(String consumer) {
    throw new UnsupportedOperationException("possibleReplays");
  }

  /** Like {@link #redrives}, for replays of every kind. */
  default List<Redrive> replays(@Nullable String consumer, int limit) {
    throw new UnsupportedOperationException("replays");
  }

  /**
   * One page of the failed and skipped messages of a redrive, a rehearsal or a reprocess, in the
   * order of their ids. They are forgotten a retention after it has ended.
   *
   * @param after zero for the first page, then the last page's {@link Page#next()}
   */
  default Page<Unprocessed> unprocessed(long redriveId, long after, int limit) {
    throw new UnsupportedOperationException("unprocessed");
  }

  /**
   * Confirmed redrives, the newest first.
   *
   * @param consumer null for all
   */
  List<Redrive> redrives(@Nullable String consumer, int limit);

  /**
   * One page of the audit trail, the newest first.
   *
   * @param consumer null for all
   * @param before zero for the first page, then the last page's {@link Page#next()}
   */
  Page<AuditEntry> audit(@Nullable String consumer, long before, int limit);

  /**
   * The changes, redrives, viewings and exports of one message, even a gone one, the newest first.
   */
  List<AuditEntry> auditOf(long id);

  /**
   * One page of the published messages that their broker will not accept, the oldest first.
   *
   * @param consumer null for all
   * @param after zero for the first page, then the last page's {@link Page#next()}
   */
  Page<SetAside> setAside(@Nullable String consumer, long after, int limit);

  /** Makes changes, and records viewings and exports, under this person's name. */
  Operator as(String operator);
}
