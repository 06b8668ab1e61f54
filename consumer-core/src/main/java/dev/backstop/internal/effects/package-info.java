/** Protected calls and at-most-once steps. */
@NullMarked
package dev.backstop.internal.effects;

import org.jspecify.annotations.NullMarked;
