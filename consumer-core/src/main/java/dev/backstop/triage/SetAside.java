package dev.backstop.triage;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A published message that its broker will not accept. It waits in the outbox for a person.
 *
 * @param id in the outbox; not that of a dead letter
 * @param key its ordering key, or null
 * @param size of its payload, in bytes
 * @param reason what the broker said
 */
@SuppressWarnings("ArrayRecordComponent") // each result has arrays of its own
public record SetAside(
    long id,
    String consumer,
    String destination,
    byte @Nullable [] key,
    int size,
    Instant setAsideAt,
    String reason) {}
