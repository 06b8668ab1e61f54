/** The outbox and the leases of its relays. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.outbox;

import org.jspecify.annotations.NullMarked;
