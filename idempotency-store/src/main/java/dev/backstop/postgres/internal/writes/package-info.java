/** Checks and runs the SQL of a handler. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.writes;

import org.jspecify.annotations.NullMarked;
