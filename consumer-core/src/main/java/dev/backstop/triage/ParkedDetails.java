package dev.backstop.triage;

import dev.backstop.Header;
import java.time.Instant;
import java.util.List;

/**
 * Everything about a parked message.
 *
 * @param timestamp the broker's
 * @param history the latest attempts that it spent, the oldest first
 */
public record ParkedDetails(
    ParkedMessage message,
    List<Header> headers,
    Instant timestamp,
    Payload payload,
    List<Details.Attempt> history,
    List<Details.Step> steps) {}
