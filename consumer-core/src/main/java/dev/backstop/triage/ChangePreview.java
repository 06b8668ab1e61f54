package dev.backstop.triage;

/**
 * What a change by filter would touch, to show to a person before they agree. To change exactly
 * that, pass {@code fingerprint} to {@link Operator#onlyIfUnchanged} and {@link #filter} to the
 * change.
 *
 * @param tally all that the filter matches
 * @param count how many of them the change would touch; for {@link Action#WITHDRAW_FIX}, plus those
 *     that are parked in a redrive
 * @param fingerprint stands for which those are, and for what people have done to them so far
 */
public record ChangePreview(Tally tally, long count, String fingerprint) {
  /** The filter, narrowed to those that had failed by then. */
  public Filter filter() {
    return tally.filter();
  }
}
