package dev.backstop.triage;

import java.util.List;
import java.util.Map;

/**
 * The dead letters that a filter matched at one moment.
 *
 * @param filter the filter, narrowed to those that had failed by then
 * @param consumers the names of their consumers, sorted
 * @param unfixed how many {@link Operator#markFixed} would change, unsafe ones included
 * @param capped how many {@link Operator#liftCap} would change
 * @param risks how many have each open risk; has no zeros
 */
public record Tally(
    Filter filter,
    List<String> consumers,
    VerdictCounts verdicts,
    long unfixed,
    long capped,
    Map<Risk, Long> risks) {}
