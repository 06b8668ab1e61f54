package dev.backstop.internal.run;

import dev.backstop.BackstopException;
import dev.backstop.FailureKind;
import dev.backstop.Ordering;
import dev.backstop.internal.policy.Classifier;
import dev.backstop.internal.rules.Admission;
import dev.backstop.internal.rules.ReprocessRules;
import dev.backstop.internal.rules.Trace;
import dev.backstop.spi.Claim;
import dev.backstop.spi.Hashes;
import dev.backstop.spi.RawMessage;
import dev.backstop.spi.Replays;
import dev.backstop.spi.TraceRows;
import dev.backstop.triage.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Says how records stand that were read again from the broker. */
public final class TraceFinder {
  private final Admitter admitter;
  private final Replays replays;
  private final Hashes hashes;
  private final Classifier classifier;

  /** For the consumer with these hashes. */
  public TraceFinder(Admitter admitter, Replays replays, Hashes hashes, Classifier classifier) {
    this.admitter = admitter;
    this.replays = replays;
    this.hashes = hashes;
    this.classifier = classifier;
  }

  /**
   * The standing of each, by position. Throws what the store throws.
   *
   * @param checkpoint the group's offset in their partition; null if it has none
   * @throws BackstopException if the decoder cannot say what a record is just now
   */
  public List<Standing> standings(List<RawMessage> records, @Nullable Long checkpoint)
      throws InterruptedException {
    List<DetachedJob> jobs = jobsOf(records);
    TraceRows byOrigin =
        replays.traces(jobs.stream().map(TraceFinder::originOf).toList(), List.of());
    List<Claim> claims =
        decode(
            jobs.stream()
                .filter(job -> Trace.byOrigin(originOf(job), byOrigin).isEmpty())
                .toList());
    TraceRows rows =
        claims.isEmpty()
            ? byOrigin
            : withConflicts(
                replays,
                byOrigin.and(replays.traces(List.of(), claims.stream().map(Claim::hash).toList())),
                claims);
    return jobs.stream()
        .map(
            job ->
                Trace.of(originOf(job), claimOf(job), false, rows)
                    .map(Trace::standing)
                    .orElseGet(
                        () ->
                            Trace.ofUntraced(
                                job.message().message(), claimOf(job) == null, checkpoint, rows)))
        .toList();
  }

  /**
   * For records from before a reprocess's range: the hashes of the copies of those that are
   * {@linkplain ReprocessRules#isLate late}. Throws as {@link #standings} does.
   */
  public List<UUID> lateHashes(List<RawMessage> records, long sinceMillis)
      throws InterruptedException {
    List<Claim> claims = decode(jobsOf(records));
    TraceRows rows = replays.traces(List.of(), claims.stream().map(Claim::hash).toList());
    return claims.stream()
        .filter(claim -> ReprocessRules.isLate(claim, rows, sinceMillis))
        .flatMap(claim -> ReprocessRules.hashesOfCopies(claim, rows).stream())
        .toList();
  }

  /** Adds the rows that tell of those claims which are conflicts. */
  static TraceRows withConflicts(Replays replays, TraceRows rows, List<Claim> claims) {
    List<UUID> further =
        claims.stream().flatMap(claim -> Trace.furtherHashes(claim, rows).stream()).toList();
    return further.isEmpty() ? rows : rows.and(replays.traces(List.of(), further));
  }

  private List<DetachedJob> jobsOf(List<RawMessage> records) {
    return records.stream()
        .map(record -> new DetachedJob(hashes.live(record, Ordering.NONE)))
        .toList();
  }

  /** Gives the claims that are not origins. */
  private List<Claim> decode(List<DetachedJob> jobs) throws InterruptedException {
    admitter.decode(jobs);
    List<Claim> claims = new ArrayList<>();
    for (DetachedJob job : jobs) {
      if (job.admission instanceof Admission.Undecoded) {
        admitter.decode(List.of(job));
      }
      if (job.admission instanceof Admission.Undecoded
          || (job.admission instanceof Admission.Undecodable undecodable
              && classifier.kindOfDecoding(undecodable.failure()) == FailureKind.TRANSIENT)) {
        // Without its idempotency key, a record that is done would pass for missing.
        throw new BackstopException(
            "the decoder hangs, or fails as transient, on " + job.message().message().origin());
      }
      Claim claim = claimOf(job);
      if (claim != null && !claim.hash().equals(originOf(job))) {
        claims.add(claim);
      }
    }
    return claims;
  }

  private static UUID originOf(Job job) {
    return job.message().originHash();
  }

  private static @Nullable Claim claimOf(Job job) {
    return job.admission instanceof Admission.Ready ready ? ready.claim() : null;
  }
}
