/** Leases keys whose parked messages are due, and runs them. */
@NullMarked
package dev.backstop.internal.parked;

import org.jspecify.annotations.NullMarked;
