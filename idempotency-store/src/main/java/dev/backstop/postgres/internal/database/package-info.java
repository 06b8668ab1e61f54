/** Connections, transactions with their limits, and the running of SQL. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.database;

import org.jspecify.annotations.NullMarked;
