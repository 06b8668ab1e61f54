/**
 * Publishing through the outbox: what handlers and dead letters add, and the relays that send it.
 */
@NullMarked
package dev.backstop.internal.outbox;

import org.jspecify.annotations.NullMarked;
