package dev.backstop.triage;

import java.util.List;
import java.util.Locale;

/**
 * The parked messages that a filter matched at one moment.
 *
 * @param filter the filter, narrowed to exactly those; a change that is given it touches no other
 * @param fingerprint stands for the same messages where the filter cannot be kept, as in a web
 *     form; see {@link Operator#onlyIfUnchanged}
 * @param consumers the names of their consumers, sorted
 * @param awaitingRetry how many {@link Operator#retry} would make due
 * @param causes of those that have failed, the most frequent first
 */
public record ParkedTally(
    Filter filter,
    String fingerprint,
    List<String> consumers,
    long total,
    long awaitingRetry,
    List<ParkedCause> causes) {

  /** How many have not been tried, because they were held behind another. */
  public long untried() {
    return total - causes.stream().mapToLong(ParkedCause::count).sum();
  }

  /** Such as {@code 12 parked messages of ledger: 9 failing, 3 not tried yet}. */
  public String description() {
    return String.format(
        Locale.ROOT,
        "%,d parked message%s of %s: %,d failing, %,d not tried yet",
        total,
        total == 1 ? "" : "s",
        String.join(", ", consumers),
        total - untried(),
        untried());
  }
}
