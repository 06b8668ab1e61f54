package dev.backstop.triage;

import java.time.Instant;

/**
 * One change to one consumer.
 *
 * @param operator the name that the person gave; {@code backstop} for a change it made itself
 * @param databaseUser the role that made it, which the person cannot choose freely
 * @param detail what it applied to, in words
 * @param count how many dead letters it touched
 */
public record AuditEntry(
    long id,
    Instant at,
    String operator,
    String databaseUser,
    Action action,
    String consumer,
    String detail,
    long count,
    String reason) {}
