/** The triage API on PostgreSQL, and the engine that carries redrives out. */
@NullMarked
package dev.backstop.postgres.internal.triage;

import org.jspecify.annotations.NullMarked;
