package dev.backstop.triage;

import dev.backstop.FailureKind;
import java.time.Instant;

/**
 * The parked messages of one consumer whose last attempt failed in the same way.
 *
 * @param id the same as that of the {@link Cause} that they would have as dead letters
 * @param summary what failed and where, free of any message's data
 * @param heldBehind how many other parked messages wait behind them
 * @param firstParked when the oldest of them was parked
 * @param nextTryAt when the first of them is due, which may have passed
 * @param exampleReason what the exception of the one with {@code exampleId} said
 */
public record ParkedCause(
    String id,
    String consumer,
    FailureKind kind,
    String summary,
    long count,
    long heldBehind,
    Instant firstParked,
    Instant nextTryAt,
    long exampleId,
    String exampleReason) {}
