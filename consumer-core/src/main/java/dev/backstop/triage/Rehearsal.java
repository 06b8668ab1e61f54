package dev.backstop.triage;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What dead letters would do if they were redriven now, found by running them and rolling back.
 * While it is under way, it covers those that have had their turn.
 *
 * @param progress its id, state and version
 * @param fixed how many of those that passed needed a fix, and no longer do
 * @param failures by their new cause, the most frequent first
 * @param inconclusives by what kept them from an answer, the most frequent first
 * @param writes of those that passed, by the table's name
 * @param published how many messages those that passed would publish, by destination
 */
public record Rehearsal(
    Redrive progress,
    long fixed,
    List<Group> failures,
    List<Group> inconclusives,
    List<TableWrites> writes,
    Map<String, Long> published) {

  /** How many would succeed. */
  public long passed() {
    return progress.processed();
  }

  /** How many would fail again. */
  public long failed() {
    return progress.failed();
  }

  /** How many gave no answer. */
  public long inconclusive() {
    return progress.skipped();
  }

  /**
   * Dead letters with one result. {@link Triage#unprocessed} lists them singly.
   *
   * @param cause the {@link Cause#id()} that they would have; null if they were inconclusive
   * @param summary what failed and where, or why there is no answer; free of any message's data
   */
  public record Group(@Nullable String cause, String summary, long count, long exampleId) {}

  /** The rows of one table that would be written, those of triggers included. */
  public record TableWrites(String table, long inserted, long updated, long deleted) {}
}
