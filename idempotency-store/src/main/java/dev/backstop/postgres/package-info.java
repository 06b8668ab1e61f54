/** The PostgreSQL store. Start at {@link dev.backstop.postgres.PostgresStore}. */
@NullMarked
package dev.backstop.postgres;

import org.jspecify.annotations.NullMarked;
