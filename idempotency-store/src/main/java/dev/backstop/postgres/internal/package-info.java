/** Connections, transactions and the runtime's SQL. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal;

import org.jspecify.annotations.NullMarked;
