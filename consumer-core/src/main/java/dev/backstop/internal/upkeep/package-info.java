/** A consumer's periodic jobs, one class for each. */
@NullMarked
package dev.backstop.internal.upkeep;

import org.jspecify.annotations.NullMarked;
