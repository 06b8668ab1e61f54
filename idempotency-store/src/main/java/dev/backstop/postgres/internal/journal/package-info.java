/** The journal of at-most-once steps. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.journal;

import org.jspecify.annotations.NullMarked;
