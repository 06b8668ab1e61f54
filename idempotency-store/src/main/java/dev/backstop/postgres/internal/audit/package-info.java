/** Writes the audit trail. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.audit;

import org.jspecify.annotations.NullMarked;
