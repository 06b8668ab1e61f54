/** Carries the replays that need the user's code or the broker, and orders automatic ones. */
@NullMarked
package dev.backstop.internal.replay;

import org.jspecify.annotations.NullMarked;
