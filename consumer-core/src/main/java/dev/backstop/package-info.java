/**
 * What a team needs to write a handler and run it. Start at {@link dev.backstop.BackstopConsumer}.
 */
@NullMarked
package dev.backstop;

import org.jspecify.annotations.NullMarked;
