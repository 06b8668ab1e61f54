package dev.backstop.triage;

import dev.backstop.Origin;
import org.jspecify.annotations.Nullable;

/**
 * One edit of one dead letter, as the audit trail records it.
 *
 * @param auditId the {@link AuditEntry} that says who made it, how and why
 * @param origin of the message, which outlives the dead letter's id
 * @param sha256Before of the payload that it replaced, in hexadecimal; null for a tombstone
 */
public record Edit(
    long auditId, long id, Origin origin, @Nullable String sha256Before, String sha256After) {}
