/** The inbox, parked messages and the keys that they hold. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.messages;

import org.jspecify.annotations.NullMarked;
