package dev.backstop.triage;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * When today's dead letters failed, in buckets of equal length, the oldest first. Those that were
 * since redriven or discarded are not counted.
 *
 * @param start when the first bucket begins
 * @param byCause the same buckets for each {@link Cause#id()} that has a failure in them
 */
public record Trend(
    Instant start, Duration bucket, List<Long> counts, Map<String, List<Long>> byCause) {}
