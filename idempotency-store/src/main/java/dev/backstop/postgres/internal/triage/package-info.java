/** The triage API on PostgreSQL. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.triage;

import org.jspecify.annotations.NullMarked;
