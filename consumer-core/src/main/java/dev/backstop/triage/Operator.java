package dev.backstop.triage;

import dev.backstop.spi.DeadLetterSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a person can make. Each needs a reason, and commits together with its entry in
 * the audit trail. The trail also records who has viewed or exported payloads.
 *
 * <p>A change by {@link Filter} goes in batches, so that live traffic does not wait for it. If it
 * is cut short, the audit trail counts what was done, and repeating it does the rest. It returns
 * how many dead letters it changed, and leaves alone those that fail after it began; to change only
 * what a person has seen, use {@link #onlyIfUnchanged}.
 *
 * <p>Thread-safe. Every method may throw {@link TriageException}.
 */
public interface Operator {
  /** The longest line that {@link #importFile} reads, in bytes. */
  int MAX_LINE_BYTES = 64 << 20;

  /**
   * The same operator, whose changes to dead letters apply to exactly what a person was shown. If a
   * change would touch any others, or one has failed again or been changed since, it fails as
   * {@link TriageException.Problem#REFUSED} and changes nothing.
   *
   * <p>A change of more than one batch leaves out any that change while it is under way, and then
   * returns a lower count. It holds 16 bytes for each dead letter.
   *
   * @param fingerprint from {@link Triage#preview} or {@link Triage#fingerprint}; for a pause or
   *     its end, from {@link Triage#fingerprintOfPause}
   */
  default Operator onlyIfUnchanged(String fingerprint) {
    throw new UnsupportedOperationException("onlyIfUnchanged");
  }

  /**
   * Fixes the set of safe dead letters that a redrive will replay. Nothing runs until {@link
   * #confirm}, which must follow within an hour.
   *
   * <p>A redrive belongs to one consumer, so a filter that matches dead letters of several is
   * refused: plan one for each of {@link Tally#consumers()}.
   *
   * @return a plan that has an id unless it selected nothing
   */
  Plan plan(Filter filter, RedriveOptions options);

  /**
   * Starts a planned redrive or reprocess. The consumer's instances carry it out, so it outlives
   * this process. Confirming it again changes nothing.
   */
  Redrive confirm(long redriveId, String reason);

  /**
   * Ends a redrive or any other replay, or drops a plan. Messages that are already in flight still
   * run.
   */
  Redrive cancel(long redriveId, String reason);

  /**
   * Has the consumer's newest version run the matching dead letters, and roll them back. Those that
   * pass no longer need a fix. Follow it with {@link Triage#rehearsal}. Refused unless that version
   * is live and {@code rehearsable}, and if the filter matches dead letters of several consumers.
   *
   * @param limit the most to rehearse, those with the lowest ids
   * @return empty if no dead letter matches
   */
  default Optional<Rehearsal> rehearse(Filter filter, long limit, String reason) {
    throw new UnsupportedOperationException("rehearse");
  }

  /**
   * Has an instance read a range of its Kafka topics again, and account for each record. Follow it
   * with {@link Triage#reconciliation}. Waits a few seconds for the instance to find the range, and
   * is refused if none is live, or if Kafka or the inbox no longer holds any of the range.
   */
  default Reconciliation reconcile(ReconcileRequest request, String reason) {
    throw new UnsupportedOperationException("reconcile");
  }

  /**
   * Plans to apply finished messages once more. Nothing runs until {@link #confirm}, which must
   * follow within an hour. Waits a few seconds for an instance to find the range. Refused unless
   * the consumer's newest version is live, on Kafka and {@code reprocessable}, and if Kafka or the
   * inbox no longer holds the start of the range.
   *
   * @param options its rate and its canary. A limit is refused, since it would leave keys on old
   *     messages.
   */
  default ReprocessPlan planReprocess(ReprocessRequest request, RedriveOptions options) {
    throw new UnsupportedOperationException("planReprocess");
  }

  /** Says that what made the matching dead letters fail is fixed. Covers no later failure. */
  long markFixed(Filter filter, String reason);

  /**
   * Undoes {@link #markFixed}, and what an {@link #edit} counted for: the matching dead letters
   * that needed a fix need one again. Edited payloads stay. That includes those which are parked in
   * a redrive: it skips them, unless an instance has taken them already.
   */
  default long withdrawFix(Filter filter, String reason) {
    throw new UnsupportedOperationException("withdrawFix");
  }

  /**
   * Accepts one risk, and no other, for those matching dead letters that have it. {@link
   * Risk#IN_DOUBT} is refused: see {@link #resolveHappened}.
   */
  long approve(Filter filter, Risk risk, String reason);

  /** Gives the matching dead letters that have reached the cap on redrives as many again. */
  long liftCap(Filter filter, String reason);

  /**
   * Says that a step in doubt did happen, so a redrive goes on after it. Refused while the call may
   * still be under way. On a step that is known to have happened, replaces its result, which counts
   * as a fix if the handler could not use the old one.
   *
   * @param resultJson what the step returns to the handler; null if it returns nothing
   */
  void resolveHappened(long id, String step, @Nullable String resultJson, String reason);

  /**
   * Says that a step in doubt did not happen, so a redrive calls it again. Refused while the call
   * may still be under way.
   */
  void resolveNotHappened(long id, String step, String reason);

  /**
   * Gives a dead letter another payload to run with, which counts as a fix. Keeps the original. The
   * new payload must have the same idempotency key, or its redrive fails.
   */
  void edit(long id, byte[] payload, String reason);

  /**
   * Makes exactly the edits that were previewed, under one audit entry. Refused if any of the dead
   * letters has been redriven, deleted or changed since. If that happens while a large edit is
   * under way, it stops there and says so.
   */
  default long edit(EditPreview preview, String reason) {
    throw new UnsupportedOperationException("edit");
  }

  /** Deletes the matching dead letters. A redelivery of one is a duplicate. */
  long discard(Filter filter, String reason);

  /**
   * Discards the matching dead letters together with their steps' results and unsent copies. No
   * import brings them back. Refused if the filter names a key or a field, and parked messages
   * match too: see {@link #eraseParked}.
   */
  long erase(Filter filter, String reason);

  /**
   * Ends the backoff of the matching parked messages. Each key keeps its order, so one that is held
   * behind another still waits for it.
   *
   * @return how many were not due already
   */
  default long retry(Filter filter, String reason) {
    throw new UnsupportedOperationException("retry");
  }

  /**
   * Makes dead letters of the matching parked messages, each with its last failure. Those that an
   * instance has taken may run first, even if they have not started: it waits up to 40 seconds for
   * them, and leaves out any that end meanwhile. After a {@link #pause}, that is only those which
   * are running.
   */
  default long giveUp(Filter filter, String reason) {
    throw new UnsupportedOperationException("giveUp");
  }

  /**
   * Like {@link #erase}, for parked messages, which are then never applied. Some may run first, as
   * with {@link #giveUp}, so compare the count with that of a {@link Filter#forErasure} tally. Call
   * it first: erasing a dead letter may let those behind it run.
   */
  default long eraseParked(Filter filter, String reason) {
    throw new UnsupportedOperationException("eraseParked");
  }

  /** Puts a {@link SetAside} message back in the outbox, to be sent again. */
  void retrySetAside(long id, String reason);

  /** Deletes a {@link SetAside} message. */
  void dropSetAside(long id, String reason);

  /** Makes all the consumer's instances stop running messages, within a few seconds. */
  void pause(String consumer, String reason);

  /**
   * Like {@link #pause}, but stops only the broker's messages: retries and redrives go on. Each of
   * the two pauses replaces the other.
   */
  default void pauseIntake(String consumer, String reason) {
    throw new UnsupportedOperationException("pauseIntake");
  }

  /** Ends either pause, and one that {@code maxDeadLetterShare} began. */
  void resume(String consumer, String reason);

  /**
   * Records that this person is about to see the payloads of these dead letters or parked messages.
   * Read them, call this, and show them only if it returns. Fails as {@link
   * TriageException.Problem#NOT_FOUND} if one is no longer stored.
   *
   * @return false if nothing was recorded, because the database is a standby, or the role is
   *     read-only or may not insert into the audit trail
   */
  default boolean recordViewing(Collection<Long> ids, String reason) {
    throw new UnsupportedOperationException("recordViewing");
  }

  /**
   * Records that this person is about to search payloads with {@link Filter#where}, whose result
   * confirms a guess at them. Each consumer that the filter may cover gets an entry, with the
   * fields and without their values.
   *
   * @return false if nothing could be recorded, as for {@link #recordViewing}
   */
  default boolean recordSearch(Filter filter, String reason) {
    throw new UnsupportedOperationException("recordSearch");
  }

  /**
   * Like {@link Triage#export}, but records each page of dead letters in the audit trail before it
   * writes it. Where {@link #recordViewing} would record nothing, it only exports.
   */
  default long export(Filter filter, OutputStream out, String reason) throws IOException {
    throw new UnsupportedOperationException("export");
  }

  /** Like {@link #export}, for parked messages. */
  default long exportParked(Filter filter, OutputStream out, String reason) throws IOException {
    throw new UnsupportedOperationException("exportParked");
  }

  /**
   * Reads what {@link Triage#export} wrote. Each dead letter returns to its consumer with all its
   * evidence, and with {@link Risk#IMPORTED}. A broken line stops the import and is named by
   * number; the lines before it are stored, and a rerun skips them. Leaves {@code in} open.
   */
  Imported importFile(InputStream in, String reason) throws IOException;

  /** Moves another tool's dead letters to this consumer, each with {@link Risk#IMPORTED}. */
  Imported importFrom(DeadLetterSource source, String consumer, String reason);

  /**
   * Gives a stopped consumer another name. It keeps its inbox, its stored messages and the keys of
   * its calls, and no consumer can start under the old name. On Kafka it must keep its group, whose
   * id is its name unless one is set.
   */
  default void rename(String consumer, String newName, String reason) {
    throw new UnsupportedOperationException("rename");
  }

  /**
   * Takes a stopped consumer that has no stored or unsent messages out of {@link Triage#status} and
   * {@link Triage#depth}, until it starts again. Deletes what has passed its retention, as its
   * instances would have; repeat it later to delete the rest.
   *
   * @return how many rows it deleted
   */
  default long retire(String consumer, String reason) {
    throw new UnsupportedOperationException("retire");
  }
}
