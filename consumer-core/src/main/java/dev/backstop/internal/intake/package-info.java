/** Takes live messages from the broker: backpressure, admission and each key's lane. */
@NullMarked
package dev.backstop.internal.intake;

import org.jspecify.annotations.NullMarked;
