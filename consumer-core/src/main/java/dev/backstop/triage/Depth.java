package dev.backstop.triage;

import java.time.Duration;

/**
 * One consumer's dead letters.
 *
 * @param oldest how long ago the oldest failed; zero if there is none
 */
public record Depth(String consumer, VerdictCounts verdicts, Duration oldest) {}
