package dev.backstop.triage;

import org.jspecify.annotations.Nullable;

/**
 * A dead letter's payload.
 *
 * @param original as the broker delivered it; null for a tombstone
 * @param edited what a redrive runs in its place, or null
 */
@SuppressWarnings("ArrayRecordComponent") // each result has arrays of its own
public record Payload(byte @Nullable [] original, byte @Nullable [] edited) {}
